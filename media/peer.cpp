#include "media/peer.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "core/error.h"
#include "media/pixels.h"
#include "media/video_encoder.h"

namespace rdv {
namespace {

constexpr std::array kNames{"x264rgb", "ffv1", "utvideo", "zmbv"};

std::string encoderOf(const std::string& name) { return name == "x264rgb" ? "libx264rgb" : name; }

VideoCoding codingOf(const std::string& name, const PictureFormat& format, int threads) {
  if (std::ranges::count(peerNames(), name) == 0) {
    throw Error(Fault::kFailed, fmt::format("this FFmpeg has no peer '{}'", name));
  }
  const std::optional<AVPixelFormat> pixelFormat = bestRepacking(format.layout, encoderFormats(encoderOf(name)));
  if (!pixelFormat || (name == "ffv1" && !ffv1CanSlice(format))) {
    throw Error(Fault::kFailed, fmt::format("{} cannot hold {}x{} {} pixels exactly", name, format.width, format.height,
                                            format.layout.name));
  }
  Tags options{{"g", "300"}};
  if (name == "x264rgb") options.insert(options.end(), {{"qp", "0"}, {"preset", "ultrafast"}});
  if (name == "zmbv") options.emplace_back("keyint_min", "300");  // it ignores "g"
  if (name == "ffv1") {
    options.insert(options.end(), {{"level", "3"}, {"coder", "1"}, {"context", "1"}});
    if (av::threadCount(threads) > 4) options.emplace_back("slices", "16");
  }
  return {encoderOf(name), *pixelFormat, options};
}

}  // namespace

std::vector<std::string> peerNames() {
  std::vector<std::string> names;
  std::ranges::copy_if(kNames, std::back_inserter(names),
                       [](const char* name) { return !encoderFormats(encoderOf(name)).empty(); });
  return names;
}

struct Peer::State {
  PictureFormat format;
  int threads = 0;
  VideoEncoder encoder;
  av::Owned<AVCodecParameters> parameters = av::own(avcodec_parameters_alloc());
  std::vector<av::Owned<AVPacket>> packets;
  size_t frames = 0;
  std::chrono::duration<double> encoding{};

  void run(void (VideoEncoder::*step)(const VideoEncoder::Take&)) {
    const auto start = std::chrono::steady_clock::now();
    (encoder.*step)([this](AVPacket& packet) { packets.push_back(av::own(av_packet_clone(&packet))); });
    encoding += std::chrono::steady_clock::now() - start;
  }

  void decode(const std::function<void(const AVFrame&)>& take) const {
    const av::Owned<AVCodecContext> decoder =
        av::makeDecoder(avcodec_find_decoder(parameters->codec_id), *parameters, {1, 1});
    decoder->thread_count = av::threadCount(threads);
    av::check(avcodec_open2(decoder.get(), nullptr, nullptr), "open the peer's decoder");
    const av::Owned<AVFrame> frame = av::own(av_frame_alloc());
    for (size_t i = 0; i <= packets.size(); ++i) {
      av::check(avcodec_send_packet(decoder.get(), i < packets.size() ? packets[i].get() : nullptr), "decode a frame");
      while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) take(*frame);
    }
  }
};

Peer::Peer(const std::string& name, const PictureFormat& format, int threads)
    : state_(std::make_unique<State>(
          State{format, threads, VideoEncoder(codingOf(name, format, threads), {.format = format}, threads, true)})) {
  state_->encoder.describe(*state_->parameters);
}

Peer::Peer(Peer&&) noexcept = default;
Peer& Peer::operator=(Peer&&) noexcept = default;
Peer::~Peer() = default;

void Peer::encode(const PictureView& picture) {
  state_->encoder.load(picture);
  state_->run(&VideoEncoder::encode);
  ++state_->frames;
}

void Peer::finish() { state_->run(&VideoEncoder::finish); }

double Peer::encodeSeconds() const { return state_->encoding.count(); }

uint64_t Peer::bytes() const {
  uint64_t total = state_->parameters->extradata_size;
  for (const av::Owned<AVPacket>& packet : state_->packets) total += packet->size;
  return total;
}

size_t Peer::decode() const {
  size_t frames = 0;
  state_->decode([&](const AVFrame& /*frame*/) { ++frames; });
  return frames;
}

bool Peer::verify(const std::function<PictureView(size_t index)>& original) const {
  size_t index = 0;
  bool same = true;
  state_->decode([&](const AVFrame& frame) {
    const PixelMap map = PixelMap::of(static_cast<AVPixelFormat>(frame.format));
    const PictureFormat format{frame.width, frame.height, map.layout};
    Picture copy(format);
    pack(map, format, planesOf(frame), copy.mutableView());
    same = same && index < state_->frames && sameExportedPixels(state_->format, original(index), format, copy.view());
    ++index;
  });
  return same && index == state_->frames;
}

}  // namespace rdv
