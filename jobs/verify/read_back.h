#pragma once

#include "jobs/verify/compare.h"
#include "media/tracks/track_analyser.h"
#include "pipeline/edit/conversions.h"
#include "pipeline/read/rdv_input.h"

// Verifies the files of an export, by reading them back with FFmpeg and comparing them with the .rdv file.
namespace rdv {

// Decodes and converts the .rdv file a second time, and checks the exported files against it in order.
class ReadBack {
 public:
  // Borrows the conversions and the context. `trackStats` must be those with which the export was planned.
  ReadBack(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
           const std::vector<TrackStats>& trackStats, const Context& context);

  // Checks the next file, which lies at `path` and which messages call `name`. A raw file does not state its format, so
  // `format` gives that of the original. Throws ErrorKind::kMismatch or ErrorKind::kDamaged.
  void check(const std::string& path, const std::string& name, const PictureFormat& format);
  // Lists in the report what was verified, and what this kind of export could not hold.
  void finish(Report& report);

 private:
  // Delivers the frames of the .rdv file as the export has converted them.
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
