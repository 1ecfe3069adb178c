#include "pipeline/edit/conversions.h"

#include <fmt/format.h>

#include <utility>

#include "pipeline/report.h"

namespace rdv {
namespace {

// Browsers slow a GIF down if its frames are shorter than 20 ms.
constexpr Rational kMaxGifRate{50, 1};

}  // namespace

std::optional<Rational> ConversionOptions::constantRate() const {
  return kind == SinkKind::kGif && (!rate || toSeconds(1, *rate) > kMaxGifRate.num) ? kMaxGifRate : rate;
}

std::optional<Conversion> ConversionOptions::conversionFor(const PixelLayout& layout) const {
  const bool sharing = isForSharing(kind);
  const std::string name = pixelFormat.value_or(sharing ? pixelFormatForSharing(kind, layout) : layout.name);
  if (name == layout.name && !sharing) return std::nullopt;
  return Conversion{name, sharing, palette, crop};
}

VideoDescription ConversionOptions::converted(const VideoDescription& video) const {
  const std::optional<Conversion> conversion = conversionFor(video.format.layout);
  return conversion ? Converter(video, *conversion, 1).description() : video;
}

Conversions::Conversions(const ConversionOptions& options, int threads, Consumer& next)
    : pixels_(options, threads, next) {
  if (const auto rate = options.constantRate()) rate_.emplace(*rate, options.kind == SinkKind::kGif, pixels_);
}

std::vector<std::string> Conversions::finish(int64_t hiddenPictures) {
  if (rate_) rate_->finish();
  std::vector<std::string> notes = pixels_.notes;
  if (const int64_t dropped = rate_ ? rate_->dropped() + hiddenPictures : 0; dropped > 0) {
    notes.push_back(fmt::format("the rate leaves out {} of the frames that changed", dropped));
  }
  return notes;
}

void Conversions::PixelStage::prepare(const VideoDescription& video) {
  const PixelLayout& layout = video.format.layout;
  const std::optional<Conversion> conversion = options_.conversionFor(layout);
  converter_.reset();
  if (!conversion) return;
  converter_.emplace(video, *conversion, threads_);
  outputVideo_ = std::make_shared<VideoDescription>(converter_->description());
  if (!conversion->forSharing) addOnce(notes, fmt::format("{} converted to {}", layout.name, conversion->pixelFormat));
}

void Conversions::PixelStage::take(const Frame& frame) {
  const bool changed = std::exchange(inputVideo_, frame.video) != frame.video;
  if (changed) prepare(*frame.video);
  if (!converter_) return next_.take(frame);
  if (changed || !frame.repeat) picture_ = converter_->convert(frame.picture);
  Frame converted = frame;
  converted.video = outputVideo_;
  converted.picture = picture_;
  next_.take(converted);
}

}  // namespace rdv
