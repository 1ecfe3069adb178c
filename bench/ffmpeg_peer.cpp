#include "bench/ffmpeg_peer.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "core/error.h"
#include "core/runtime/parallel.h"
#include "media/output/video_encoder.h"
#include "media/pixel/exported_pixels.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/pixel_formats.h"

namespace rdv {
namespace {

using Frames = std::vector<av::Owned<AVFrame>>;

constexpr std::array kNames{"x264rgb", "x264rgb-veryslow", "ffv1", "utvideo", "zmbv"};

bool isX264(const std::string& name) { return name.starts_with("x264rgb"); }
std::string encoderName(const std::string& name) { return isX264(name) ? "libx264rgb" : name; }

VideoCoding encoderSettingsFor(const std::string& name, const PictureFormat& format, int threads) {
  if (std::ranges::count(ffmpegPeerNames(), name) == 0) {
    throw Error(ErrorKind::kFailed, fmt::format("this FFmpeg has no peer '{}'", name));
  }
  const std::optional<AVPixelFormat> pixelFormat = bestRepacking(format.layout, encoderFormats(encoderName(name)));
  if (!pixelFormat || (name == "ffv1" && !ffv1CanSlice(format))) {
    throw Error(ErrorKind::kFailed, fmt::format("{} cannot hold {}x{} {} pixels exactly", name, format.width,
                                                format.height, format.layout.name));
  }
  // Every peer has a key frame each 300 frames. For x264, a quantiser ("qp") of 0 means lossless.
  Tags options{{"g", "300"}};
  if (isX264(name)) {
    options.insert(options.end(), {{"qp", "0"}, {"preset", name.ends_with("veryslow") ? "veryslow" : "ultrafast"}});
  }
  if (name == "zmbv") options.emplace_back("keyint_min", "300");  // it ignores "g"
  if (name == "ffv1") {
    // These choose FFV1 version 3, which can code slices in parallel, with the range coder and the large context model.
    options.insert(options.end(), {{"level", "3"}, {"coder", "1"}, {"context", "1"}});
    if (av::threadCount(threads) > 4) options.emplace_back("slices", "16");
  }
  return {encoderName(name), *pixelFormat, options};
}

Frames toAvFrames(const PictureFormat& format, std::span<const Picture> pictures, AVPixelFormat pixelFormat) {
  Frames frames(pictures.size());
  const size_t parts = threadCount();
  parallelFor(parts, [&](size_t part) {
    Repacker repacker(format, pixelFormat, false);
    for (size_t i = part; i < frames.size(); i += parts) {
      AVFrame& frame = *(frames[i] = av::own(av_frame_alloc()));
      frame.format = pixelFormat;
      frame.width = format.width;
      frame.height = format.height;
      frame.pts = static_cast<int64_t>(i);
      av::check(av_frame_get_buffer(&frame, 0), "allocate a frame");
      repacker.convert(pictures[i].view(), framePlanes(frame));
    }
  });
  return frames;
}

bool hasSamePixels(const AVFrame& frame, const PictureFormat& originalFormat, const PictureView& original) {
  const PixelMap map = PixelMap::of(static_cast<AVPixelFormat>(frame.format));
  const PictureFormat format{frame.width, frame.height, map.layout};
  Picture copy(format);
  pack(map, format, framePlanes(frame), copy.mutableView());
  return sameExportedPixels(originalFormat, original, format, copy.view());
}

}  // namespace

std::vector<std::string> ffmpegPeerNames() {
  std::vector<std::string> names;
  std::ranges::copy_if(kNames, std::back_inserter(names),
                       [](const char* name) { return !encoderFormats(encoderName(name)).empty(); });
  return names;
}

struct FfmpegPeer::State {
  PictureFormat format;
  int threads = 0;
  VideoCoding coding;
  Frames frames;
  av::Owned<AVCodecParameters> parameters = av::own(avcodec_parameters_alloc());
  std::vector<av::Owned<AVPacket>> packets;

  void decode(const std::function<void(const AVFrame&)>& onFrame) const {
    const av::Owned<AVCodecContext> decoder =
        av::makeDecoder(avcodec_find_decoder(parameters->codec_id), *parameters, {1, 1});
    decoder->thread_count = av::threadCount(threads);
    av::check(avcodec_open2(decoder.get(), nullptr, nullptr), "open the peer's decoder");
    const av::Owned<AVFrame> frame = av::own(av_frame_alloc());
    // The null packet after the last one drains the decoder.
    for (size_t i = 0; i <= packets.size(); ++i) {
      av::check(avcodec_send_packet(decoder.get(), i < packets.size() ? packets[i].get() : nullptr), "decode a frame");
      while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) onFrame(*frame);
    }
  }
};

FfmpegPeer::FfmpegPeer(const std::string& name, const PictureFormat& format, std::span<const Picture> pictures,
                       int threads)
    : state_(std::make_unique<State>(State{format, threads, encoderSettingsFor(name, format, threads)})) {
  state_->frames = toAvFrames(format, pictures, state_->coding.pixelFormat);
}

FfmpegPeer::FfmpegPeer(FfmpegPeer&&) noexcept = default;
FfmpegPeer& FfmpegPeer::operator=(FfmpegPeer&&) noexcept = default;
FfmpegPeer::~FfmpegPeer() = default;

double FfmpegPeer::encode() {
  state_->packets.clear();
  const av::Owned<AVCodecContext> encoder =
      openEncoder(state_->coding, {.format = state_->format}, state_->threads, true);
  av::check(avcodec_parameters_from_context(state_->parameters.get(), encoder.get()), "describe the video");
  const av::Owned<AVPacket> packetBuffer = av::own(av_packet_alloc());
  const auto keep = [this](AVPacket& packet) { state_->packets.push_back(av::own(av_packet_clone(&packet))); };
  const auto start = std::chrono::steady_clock::now();
  for (const av::Owned<AVFrame>& frame : state_->frames) av::encode(*encoder, frame.get(), *packetBuffer, keep);
  av::encode(*encoder, nullptr, *packetBuffer, keep);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

uint64_t FfmpegPeer::bytes() const {
  uint64_t total = state_->parameters->extradata_size;
  for (const av::Owned<AVPacket>& packet : state_->packets) total += packet->size;
  return total;
}

size_t FfmpegPeer::decode() const {
  size_t frames = 0;
  state_->decode([&](const AVFrame& /*frame*/) { ++frames; });
  return frames;
}

bool FfmpegPeer::verify(const std::function<PictureView(size_t index)>& original) const {
  // Decoded frames are collected until there is one for each thread, and are then compared together.
  Frames pending;
  size_t compared = 0;
  std::atomic<bool> same = true;
  const auto comparePending = [&] {
    parallelFor(pending.size(), [&](size_t i) {
      const size_t index = compared + i;
      if (index >= state_->frames.size() || !hasSamePixels(*pending[i], state_->format, original(index))) same = false;
    });
    compared += pending.size();
    pending.clear();
  };
  state_->decode([&](const AVFrame& frame) {
    pending.push_back(av::own(av_frame_clone(&frame)));
    if (std::ssize(pending) == threadCount()) comparePending();
  });
  comparePending();
  return same && compared == state_->frames.size();
}

}  // namespace rdv
