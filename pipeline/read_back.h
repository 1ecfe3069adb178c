#pragma once

#include "pipeline/compare.h"
#include "pipeline/conversions.h"
#include "pipeline/rdv_input.h"

namespace rdv {

// An .rdv file decoded and converted a second time, to hold its exported files against.
class ReadBack {
 public:
  // Borrows the last two.
  ReadBack(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
           const Context& context);

  // Of the next file, which lies at `path` and is known as `name`. Throws Fault::kMismatch or kDamaged.
  void check(const std::string& path, const std::string& name, const PictureFormat& format);
  void finish() { comparison_.finish(); }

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
  Comparison comparison_;
};

}  // namespace rdv
