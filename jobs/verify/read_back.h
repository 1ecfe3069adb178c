#pragma once

#include "jobs/verify/compare.h"
#include "media/tracks/track_survey.h"
#include "pipeline/edit/conversions.h"
#include "pipeline/read/rdv_input.h"

namespace rdv {

// An .rdv file decoded and converted a second time, to hold its exported files against.
class ReadBack {
 public:
  // Borrows the conversions and the context. The facts are those by which the export placed the tracks.
  ReadBack(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
           const std::vector<TrackFacts>& facts, const Context& context);

  // Of the next file, which lies at `path` and is known as `name`. Throws ErrorKind::kMismatch or kDamaged.
  void check(const std::string& path, const std::string& name, const PictureFormat& format);
  // Names in the report what the kind of export could not give back.
  void finish(Report& report);

 private:
  class Original final : public RdvInput {
   public:
    Original(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
             const Context& context);
    void read(Consumer& consumer) override;

   private:
    const ConversionOptions& conversions_;
    int threads_;
  };

  const Context& context_;
  SinkKind kind_;
  Original original_;
  ComparisonRules rules_;
  Comparison comparison_;
};

}  // namespace rdv
