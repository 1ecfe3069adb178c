#include "media/input/video_decoder.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace rdv {
namespace {

// Decoders round a picture's size up to whole blocks, which have at most 128 pixels a side.
constexpr int64_t kMaxCodedPixels = int64_t{kMaxSide + 128} * (kMaxSide + 128);

// Each thread holds a frame or two, so larger pictures get fewer threads to bound the memory.
int decoderThreads(const AVCodecParameters& video, int requested) {
  constexpr int64_t kPixelsInFlight = 32'000'000;
  const int64_t pixels = std::max<int64_t>(1, int64_t{video.width} * video.height);
  return std::min(av::threadCount(requested),
                  static_cast<int>(std::clamp<int64_t>(kPixelsInFlight / pixels, 2, VideoDecoder::kMaxThreads)));
}

// FFmpeg's own VP8 and VP9 decoders ignore the alpha that WebM stores beside each frame.
const AVCodec* alphaDecoderFor(const AVStream& stream) {
  if (!hasSeparateAlpha(stream)) return nullptr;
  return avcodec_find_decoder_by_name(stream.codecpar->codec_id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
}

const AVCodec* decoderFor(const AVStream& stream) {
  const AVCodec* withAlpha = alphaDecoderFor(stream);
  return withAlpha != nullptr ? withAlpha : avcodec_find_decoder(stream.codecpar->codec_id);
}

// Returns whether the codec has no lossless mode in this profile. FFmpeg's codec properties are not enough: they call
// several codecs lossy that have such a mode, and they cannot tell one H.264 stream from another.
bool isAlwaysLossy(const AVCodecDescriptor& codec, int profile) {
  // FFmpeg puts constraint flags above the low byte, and gives an unknown profile as a negative number.
  const auto isKnownProfileOtherThan = [&](std::initializer_list<int> numbers) {
    return profile >= 0 && std::ranges::count(numbers, profile & 0xff) == 0;
  };
  // Only the 4:4:4 profiles of H.264 may bypass the transform. The numbers are their profile_idc.
  if (codec.id == AV_CODEC_ID_H264) return isKnownProfileOtherThan({44, 144, 244});
  // The profile of a JPEG image is its start-of-frame marker. These are those of lossless JPEG and of JPEG-LS.
  if (codec.id == AV_CODEC_ID_MJPEG) return isKnownProfileOtherThan({0xc3, 0xf7});
  constexpr auto kLosslessInAnyProfile = std::to_array<std::string_view>({"av1", "hevc", "vp9", "vvc"});
  if (std::ranges::count(kLosslessInAnyProfile, codec.name) > 0) return false;
  return (codec.props & (AV_CODEC_PROP_LOSSY | AV_CODEC_PROP_LOSSLESS)) == AV_CODEC_PROP_LOSSY;
}

}  // namespace

bool hasSeparateAlpha(const AVStream& stream) {
  const AVCodecID id = stream.codecpar->codec_id;
  const AVDictionaryEntry* alpha = av_dict_get(stream.metadata, "alpha_mode", nullptr, 0);
  return (id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9) && alpha != nullptr && std::string_view(alpha->value) == "1";
}

bool losesAlpha(const AVStream& stream) { return hasSeparateAlpha(stream) && alphaDecoderFor(stream) == nullptr; }

VideoDecoder::VideoDecoder(const AVStream& stream, int threads, av::ErrorWatch& errors)
    : errors_(&errors), codec_(av::makeDecoder(decoderFor(stream), *stream.codecpar, stream.time_base)) {
  codec_->opaque = errors_;
  codec_->max_pixels = kMaxCodedPixels;
  // Otherwise a decoder leaves the left edge uncropped where that keeps its rows aligned.
  codec_->flags |= AV_CODEC_FLAG_UNALIGNED;
  codec_->err_recognition |= AV_EF_CRCCHECK;
  codec_->thread_count = decoderThreads(*stream.codecpar, threads);
  av::check(avcodec_open2(codec_.get(), nullptr, nullptr), "open the video decoder");
}

void VideoDecoder::decode(const AVPacket* packet, const std::function<void(av::Owned<AVFrame>)>& onFrame) {
  if (packet != nullptr && packet->size == 0) return;  // FFmpeg would take it for the end of the stream
  const int sent = avcodec_send_packet(codec_.get(), packet);
  if (sent < 0) errors_->report(av::errorText(sent));
  // With frame threading, each thread may return an error before a good frame comes out, so one error must not end the
  // loop.
  for (int failures = 0; failures <= codec_->thread_count;) {
    av::Owned<AVFrame> frame = av::own(av_frame_alloc());
    const int result = avcodec_receive_frame(codec_.get(), frame.get());
    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
    if (result < 0) {
      errors_->report(av::errorText(result));
      ++failures;
      continue;
    }
    if (frame->decode_error_flags != 0) errors_->report("a frame could be decoded only in part");
    onFrame(std::move(frame));
  }
}

bool VideoDecoder::lossy() const {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec_->codec_id);
  return descriptor != nullptr && isAlwaysLossy(*descriptor, codec_->profile);
}

}  // namespace rdv
