#include "pipeline/conversions.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace rdv {
namespace {

// Browsers slow down a GIF whose frames are shorter.
constexpr Rational kFastestGif{50, 1};

}  // namespace

Conversions::Conversions(const ConversionOptions& options, int threads, Metadata& metadata, Consumer& next)
    : pixels_(options, threads, next) {
  const bool gif = options.kind == SinkKind::kGif;
  std::optional<Rational> rate = options.rate;
  if (gif && (!rate || toSeconds(1, *rate) > kFastestGif.num)) rate = kFastestGif;
  if (rate) rate_.emplace(*rate, gif, metadata, pixels_);
}

std::vector<std::string> Conversions::finish() {
  if (rate_) rate_->finish();
  std::vector<std::string> notes = pixels_.notes;
  if (const int64_t dropped = rate_ ? rate_->dropped() : 0; dropped > 0) {
    notes.push_back(fmt::format("the rate leaves out {} of the frames that changed", dropped));
  }
  return notes;
}

void Conversions::Pixels::prepare(const VideoDescription& video) {
  const PixelLayout& layout = video.format.layout;
  const bool sharing = isForSharing(options_.kind);
  const std::string name =
      options_.pixelFormat.value_or(sharing ? sharedPixelFormat(options_.kind, layout) : layout.name);
  converter_.reset();
  if (name == layout.name && !sharing) return;
  converter_.emplace(video, Conversion{name, sharing, options_.palette}, threads_);
  made_ = std::make_shared<VideoDescription>(converter_->description());
  const std::string note = fmt::format("{} converted to {}", layout.name, name);
  if (!sharing && std::ranges::count(notes, note) == 0) notes.push_back(note);
}

void Conversions::Pixels::take(const Frame& frame) {
  const bool changed = std::exchange(given_, frame.video) != frame.video;
  if (changed) prepare(*frame.video);
  if (!converter_) return next_.take(frame);
  if (changed || !frame.repeat) picture_ = converter_->convert(frame.picture);
  Frame converted = frame;
  converted.video = made_;
  converted.picture = picture_;
  next_.take(converted);
}

}  // namespace rdv
