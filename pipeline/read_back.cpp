#include "pipeline/read_back.h"

#include <unistd.h>

#include "pipeline/errors.h"

namespace rdv {

ReadBack::Original::Original(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
                             const Context& context)
    : RdvInput(path, videoOnly(options), Pixels::kDelivered, context),
      conversions_(conversions),
      threads_(context.resources.threads) {}

void ReadBack::Original::read(Consumer& consumer) {
  Metadata unused;
  Conversions conversions(conversions_, threads_, unused, consumer);
  try {
    RdvInput::read(conversions);
  } catch (const Error& error) {
    if (!isBadData(error)) throw;
  }
  conversions.finish();
}

ReadBack::ReadBack(const std::string& path, const InputOptions& options, const ConversionOptions& conversions,
                   const Context& context)
    : context_(context),
      kind_(conversions.kind),
      original_(path, options, conversions, context),
      comparison_(original_, path, Likeness::kVisible, false) {}

void ReadBack::check(const std::string& path, const std::string& name, const PictureFormat& format) {
  InputOptions options{.tracks = Tracks::kNone};
  if (kind_ == SinkKind::kRaw) options.raw = {format.width, format.height, exportedPixelFormat(kind_, format), {1, 1}};
  try {
    openMedia(path, options, context_)->read(comparison_);
  } catch (const Error& error) {
    // A file that can be read but that FFmpeg cannot make sense of, such as an empty one, is a bad export too.
    const bool garbled = error.fault() == Fault::kFailed && error.file() == path && access(path.c_str(), R_OK) == 0;
    throw renamed(garbled ? Error(Fault::kDamaged, error.cause()) : error, path, name);
  }
}

}  // namespace rdv
