#include "media/input/frame_describer.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/track/side_data_names.h"
#include "media/ffmpeg/side_data.h"
#include "media/input/video_decoder.h"
#include "media/output/matroska_extras.h"
#include "media/pixel/pixel_copy.h"

namespace rdv {
namespace {

// No decoder delays its output by more packets than this.
constexpr size_t kMaxPacketsInDecoder = 128;

// FFmpeg's colour enumerations are the code points of H.273. Its private values above 255 become 2, "unspecified".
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

Rational orUnknown(AVRational value) { return av::isPositive(value) ? av::fromAv(value) : Rational{}; }

// Describes what is fixed for the stream. Players trust a frame's interlacing flags over the container's, so this does
// too.
VideoDescription describeStream(AVFormatContext& container, AVStream& stream, const AVFrame& first) {
  const AVRational guess = av_guess_frame_rate(&container, &stream, nullptr);
  const FieldOrder marked = av::fieldOrderOf(first);
  return {.timeBase = av::fromAv(stream.time_base),
          .frameRate = orUnknown(av::isPositive(guess) ? guess : stream.avg_frame_rate),
          .fieldOrder = marked != FieldOrder::kProgressive ? marked : av::fromAv(stream.codecpar->field_order)};
}

std::optional<av::DisplayMatrix> takeDisplayMatrix(SideData& sideData) {
  const std::vector<uint8_t>* bytes = findValue(sideData, side_data::kDisplayMatrix);
  if (bytes == nullptr) return std::nullopt;
  const auto matrix = side_data::valueOf<av::DisplayMatrix>(*bytes);
  eraseValue(sideData, side_data::kDisplayMatrix);
  return matrix;
}

bool isIntraOnly(AVCodecID codec) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
  return codec == AV_CODEC_ID_PNG || (descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_INTRA_ONLY) != 0);
}

}  // namespace

FrameDescriber::FrameDescriber(AVFormatContext& container, AVStream& stream, SideData& streamSideData)
    : container_(container),
      stream_(stream),
      streamSideData_(streamSideData),
      streamMatrix_(takeDisplayMatrix(streamSideData)),
      intraOnly_(isIntraOnly(stream.codecpar->codec_id)) {}

void FrameDescriber::rememberPacketSideData(const AVPacket& packet) {
  if (packet.side_data_elems == 0) return;
  SideData sideData = sideDataOf(packet);
  // The decoder itself consumes these, and a separate alpha channel too.
  for (const std::string_view used : {side_data::kPalette, side_data::kNewSetup, side_data::kTags}) {
    eraseValue(sideData, used);
  }
  if (hasSeparateAlpha(stream_)) eraseValue(sideData, side_data::kBlockAdditional);
  matroska::unwrap(sideData);
  if (sideData.empty()) return;
  if (packetSideData_.size() == kMaxPacketsInDecoder) packetSideData_.pop_front();
  packetSideData_.emplace_back(packet.pts, std::move(sideData));
}

SideData FrameDescriber::takePacketSideData(const AVFrame& frame) {
  const auto found = std::ranges::find(packetSideData_, frame.pts, &std::pair<int64_t, SideData>::first);
  if (found == packetSideData_.end()) return {};
  SideData sideData = std::move(found->second);
  packetSideData_.erase(found);
  return sideData;
}

void FrameDescriber::describe(SourceFrame::State& state) {
  AVFrame& frame = *state.frame;
  SideData sideData = takePacketSideData(frame);
  const SideData fromPacket = sideData;
  const SideData fromStream = frame.nb_side_data > 0 ? sideDataOf(stream_) : SideData();
  for (auto& entry : sideDataOf(frame)) {
    // From FFmpeg 6.1 on, a decoder copies the stream's side data to every frame.
    const bool known = findValue(fromPacket, entry.first) != nullptr || std::ranges::count(fromStream, entry) > 0;
    if (!known) sideData.push_back(std::move(entry));
  }
  const std::optional<av::DisplayMatrix> matrix = takeDisplayMatrix(sideData);
  removeStreamSideData(sideData);
  updateFormat(frame, matrix);

  // The description keeps the first frame's field order, and a frame that differs states its own. Until a frame is
  // marked as interlaced, a missing mark says nothing.
  const FieldOrder fields = av::fieldOrderOf(frame);
  sawInterlaced_ = sawInterlaced_ || fields != FieldOrder::kProgressive;
  if (sawInterlaced_ && fields != frameFormat_->description.fieldOrder) {
    setValue(sideData, side_data::kFieldOrder, side_data::bytesOf(fields));
  }
  if (sideData.empty()) {
    lastSideData_.reset();
  } else if (!lastSideData_ || *lastSideData_ != sideData) {
    lastSideData_ = std::make_shared<SideData>(std::move(sideData));
  }
  state.frameFormat = frameFormat_;
  state.sideData = lastSideData_;
}

// Removes from a frame's side data the entries that the stream already has. Before that, the first frame's entries that
// apply to the whole stream are added to the stream.
void FrameDescriber::removeStreamSideData(SideData& sideData) {
  const bool isFirstFrame = !frameFormat_;
  for (const auto& [name, bytes] : sideData) {
    if (!isFirstFrame || !describesStream(name) || bytes.empty() || findValue(streamSideData_, name) != nullptr)
      continue;
    streamSideData_.emplace_back(name, bytes);
    namesFromFirstFrame_.push_back(name);
  }
  // An inter-coded video repeats such entries only now and then, so they still apply to a frame that lacks them. An
  // intra-only frame inherits nothing, and gets an empty value that cancels the stream's entry.
  for (const std::string& name : namesFromFirstFrame_) {
    if (intraOnly_ && findValue(sideData, name) == nullptr) sideData.emplace_back(name, std::vector<uint8_t>());
  }
  std::erase_if(sideData, [&](const auto& entry) { return std::ranges::count(streamSideData_, entry) > 0; });
}

void FrameDescriber::updateFormat(AVFrame& frame, const std::optional<av::DisplayMatrix>& ownMatrix) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  std::optional<PixelMap> newMap;
  if (!frameFormat_ || frameFormat_->map.format != format) newMap = PixelMap::of(format);

  VideoDescription video = frameFormat_ ? frameFormat_->description : describeStream(container_, stream_, frame);
  video.format.width = frame.width;
  video.format.height = frame.height;
  // If the spare bits of the pixel format are not all 0, this frame and those after it need the layout that keeps them.
  if (!fitsLayout(newMap ? *newMap : frameFormat_->map, video.format, framePlanes(frame)))
    newMap = PixelMap::of(format, true);
  if (newMap) video.format.layout = newMap->layout;
  video.colour = colourOf(frame, video.format.layout.name);
  video.pixelAspect = orUnknown(av_guess_sample_aspect_ratio(&container_, &stream_, &frame));
  // A frame without a display matrix keeps that of the frame before, unless the codec is intra-only.
  if (ownMatrix || intraOnly_ || !frameFormat_) video.displayMatrix = ownMatrix ? ownMatrix : streamMatrix_;
  if (frameFormat_ && video == frameFormat_->description) return;

  if (std::max(frame.width, frame.height) > kMaxSide) throw pictureTooLarge(frame.width, frame.height);
  frameFormat_ = std::make_shared<FrameFormat>(FrameFormat{std::move(video), newMap ? *newMap : frameFormat_->map});
}

}  // namespace rdv
