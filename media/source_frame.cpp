#include "media/source_frame.h"

#include <utility>

#include "core/error.h"

namespace rdv {
namespace {

// FFmpeg's enumerations are H.273's code points, but for private values above 255.
uint8_t codePoint(int value) { return static_cast<uint8_t>(value >= 0 && value <= UINT8_MAX ? value : 2); }

Colour colourOf(const AVFrame& frame, const std::string& pixelFormat) {
  Colour colour{.primaries = codePoint(frame.color_primaries),
                .transfer = codePoint(frame.color_trc),
                .matrix = codePoint(frame.colorspace),
                .chromaSiting = static_cast<uint8_t>(frame.chroma_location)};
  if (frame.color_range == AVCOL_RANGE_MPEG) colour.range = ColourRange::kLimited;
  if (frame.color_range == AVCOL_RANGE_JPEG || av::impliesFullRange(pixelFormat)) colour.range = ColourRange::kFull;
  return colour;
}

FieldOrder fieldOrderOf(AVFieldOrder order) {
  if (order == AV_FIELD_PROGRESSIVE) return FieldOrder::kProgressive;
  if (order == AV_FIELD_TT || order == AV_FIELD_TB) return FieldOrder::kTopFirst;
  if (order == AV_FIELD_BB || order == AV_FIELD_BT) return FieldOrder::kBottomFirst;
  return FieldOrder::kUnknown;
}

Rational orUnknown(AVRational value) { return av::positive(value) ? av::fromAv(value) : Rational{}; }

VideoDescription describeStream(AVFormatContext& container, AVStream& stream) {
  const AVRational guess = av_guess_frame_rate(&container, &stream, nullptr);
  return {.timeBase = av::fromAv(stream.time_base),
          .frameRate = orUnknown(av::positive(guess) ? guess : stream.avg_frame_rate),
          .fieldOrder = fieldOrderOf(stream.codecpar->field_order),
          .displayMatrix = av::displayMatrixOf(stream)};
}

}  // namespace

std::shared_ptr<const FrameShape> shapeOf(AVFormatContext& container, AVStream& stream, AVFrame& frame,
                                          const std::shared_ptr<const FrameShape>& previous) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  std::optional<PixelMap> newMap;
  if (!previous || previous->map.format != format) newMap = PixelMap::of(format);

  VideoDescription video = previous ? previous->description : describeStream(container, stream);
  video.format.width = frame.width;
  video.format.height = frame.height;
  if (!fits(newMap ? *newMap : previous->map, video.format, planesOf(frame))) newMap = PixelMap::of(format, true);
  if (newMap) video.format.layout = newMap->layout;
  video.colour = colourOf(frame, video.format.layout.name);
  video.pixelAspect = orUnknown(av_guess_sample_aspect_ratio(&container, &stream, &frame));
  if (const auto matrix = av::displayMatrixOf(frame)) video.displayMatrix = matrix;
  if (previous && video == previous->description) return previous;

  try {
    validate(video.format);
  } catch (const Error& error) {
    throw Error(Fault::kFailed, error.cause());  // beyond our limits, but not damaged
  }
  return std::make_shared<FrameShape>(FrameShape{std::move(video), newMap ? *newMap : previous->map});
}

SourceFrame::SourceFrame(std::shared_ptr<const State> state) : state_(std::move(state)) {}

const VideoDescription& SourceFrame::description() const { return state_->shape->description; }

FrameTime SourceFrame::time() const { return state_->time; }

std::optional<PictureView> SourceFrame::view() const {
  return directView(state_->shape->map, planesOf(*state_->frame));
}

void SourceFrame::packInto(const MutablePictureView& picture, std::span<const uint8_t> bands) const {
  pack(state_->shape->map, description().format, planesOf(*state_->frame), picture, bands);
}

bool SourceFrame::findChanges(const SourceFrame& before, std::span<uint8_t> bands) const {
  if (state_->shape != before.state_->shape) return false;
  findChangedBands(state_->shape->map, description().format, planesOf(*state_->frame), planesOf(*before.state_->frame),
                   bands);
  return true;
}

}  // namespace rdv
