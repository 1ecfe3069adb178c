#include "pipeline/edit/conversions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "media/pixel/conversion_plan.h"
#include "pipeline/report.h"

namespace rdv {
namespace {

// Browsers slow a GIF down if its frames are shorter than 20 ms.
constexpr Rational kMaxGifRate{50, 1};

}  // namespace

std::optional<Rational> ConversionOptions::constantRate() const {
  return kind == SinkKind::kGif && (!rate || toSeconds(1, *rate) > kMaxGifRate.num) ? kMaxGifRate : rate;
}

void ConversionOptions::checkScale() const {
  if (scale) requireScalable(*scale, pixelFormat.value_or(pixelFormatForSharing(kind, false)));
}

Canvas ConversionOptions::canvasFor(std::span<const VideoDescription> videos) const {
  const bool alpha =
      std::ranges::any_of(videos, [](const VideoDescription& video) { return video.format.layout.has(Role::kAlpha); });
  return chooseCanvas(videos, crop, pixelFormat.value_or(pixelFormatForSharing(kind, alpha)), scale);
}

std::optional<Conversion> ConversionOptions::conversionFor(const VideoDescription& video) const {
  if (isForSharing(kind)) {
    const Canvas chosen = canvas ? *canvas : canvasFor({&video, 1});
    return Conversion{chosen.pixelFormat, chosen, palette, crop};
  }
  if (!pixelFormat || pixelFormat == video.format.layout.name) return std::nullopt;
  return Conversion{.pixelFormat = *pixelFormat, .palette = palette};
}

VideoDescription ConversionOptions::converted(const VideoDescription& video) const {
  const std::optional<Conversion> conversion = conversionFor(video);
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
  std::optional<Conversion> conversion = options_.conversionFor(video);
  converter_.reset();
  if (!conversion) return;
  options_.canvas = conversion->canvas;
  if (!conversion->canvas) {
    addOnce(notes, fmt::format("{} converted to {}", video.format.layout.name, conversion->pixelFormat));
  } else if (outputVideo_) {
    const Colour own = planConversion(video, *conversion).colour;
    const Colour& first = conversion->colour.emplace(outputVideo_->colour);
    if (own.primaries != first.primaries || own.transfer != first.transfer) {
      addOnce(notes, "the colour primaries or the transfer function change, but all pictures get those of the first");
    }
  }
  converter_.emplace(video, *conversion, threads_);
  outputVideo_ = std::make_shared<VideoDescription>(converter_->description());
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
