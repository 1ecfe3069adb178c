#include "media/output/video_encoder.h"

extern "C" {
#include <libavutil/imgutils.h>
}

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"
#include "media/ffmpeg/side_data.h"
#include "media/input/frame_clock.h"
#include "media/output/png_encoder.h"
#include "media/pixel/pixel_copy.h"
#include "media/pixel/pixel_formats.h"

namespace rdv {
namespace {

constexpr int kEncoderAlignment = 64;  // of each row, in bytes

// Returns the height to put into the context of an open encoder, as a workaround for FFV1's memory use.
//
// In FFmpeg 5 and 6, FFV1 reserves and zeroes 148 bytes a pixel for its packet. Once open, it reads the context's
// height for nothing else, so stating a tenth of the height leaves 14 bytes a pixel. That is enough for 8-bit samples:
// their Golomb codes of at most 21 bits, with a few bits for runs, take under 13. Measured at 1080p, this cuts the
// memory from 330 MB to an eighth.
//
// Delete this function and VideoEncoder::height_ when rdv no longer supports FFmpeg 5 and 6 (libavcodec up to 60).
int contextHeightAfterOpening(const AVCodecContext& codec) {
  constexpr int kMinHeight = 256;  // Each slice also needs a row to spare.
  const bool overallocates = codec.codec_id == AV_CODEC_ID_FFV1 && AV_VERSION_MAJOR(avcodec_version()) <= 60;
  const bool fitsInATenth = av_pix_fmt_desc_get(codec.pix_fmt)->comp[0].depth <= 8 && codec.height >= kMinHeight;
  return overallocates && fitsInATenth ? codec.height / 10 : codec.height;
}

bool isPng(const VideoCoding& coding) { return coding.encoder == "png" || coding.encoder == "apng"; }

PictureFormat pictureFormatOf(const AVCodecContext& codec) {
  return {codec.width, codec.height, layoutOfPixelFormat(av_get_pix_fmt_name(codec.pix_fmt))};
}

int frameBytes(const AVCodecContext& codec) {
  if (codec.codec_id != AV_CODEC_ID_RAWVIDEO) {
    return av::check(av_image_get_buffer_size(codec.pix_fmt, codec.width, codec.height, kEncoderAlignment),
                     "measure a frame");
  }
  const uint64_t bytes = rawFrameBytes(pictureFormatOf(codec));
  if (bytes > INT_MAX - AV_INPUT_BUFFER_PADDING_SIZE)
    throw Error(ErrorKind::kFailed, "FFmpeg cannot write frames of 2 GiB or more");
  return static_cast<int>(bytes);
}

}  // namespace

av::Owned<AVCodecContext> openEncoder(const VideoCoding& coding, const VideoDescription& video, int threads,
                                      bool globalHeader) {
  av::Owned<AVCodecContext> codec = av::makeEncoder(coding.encoder);
  codec->width = video.format.width;
  codec->height = video.format.height;
  codec->pix_fmt = coding.pixelFormat;
  // Some sources state their time base as their rate. Such a rate would make the stream claim a codec level that no
  // browser plays, so the default rate replaces it.
  codec->time_base = av::toAv(framePeriod(isPlausibleFrameRate(video.frameRate) ? video.frameRate : Rational{}));
  codec->sample_aspect_ratio = av::toAv(video.pixelAspect);
  codec->color_primaries = static_cast<AVColorPrimaries>(video.colour.primaries);
  codec->color_trc = static_cast<AVColorTransferCharacteristic>(video.colour.transfer);
  codec->colorspace = static_cast<AVColorSpace>(video.colour.matrix);
  codec->chroma_sample_location = static_cast<AVChromaLocation>(video.colour.chromaSiting);
  if (video.colour.range == ColourRange::kLimited) codec->color_range = AVCOL_RANGE_MPEG;
  if (video.colour.range == ColourRange::kFull) codec->color_range = AVCOL_RANGE_JPEG;
  if (globalHeader) codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  codec->thread_count = coding.encoder == "rawvideo" ? 1 : av::threadCount(threads);
  av::Options options(coding.options);
  // An .rdv file may hold larger pictures than FFmpeg's encoders accept. Raw frames bypass the encoder, which can
  // therefore stay closed.
  const bool oversized = av_image_check_size(codec->width, codec->height, AV_LOG_DEBUG, nullptr) < 0;
  if (oversized && coding.encoder == "rawvideo") return codec;
  if (oversized) {
    throw Error(ErrorKind::kFailed,
                fmt::format("FFmpeg cannot encode pictures of {}x{}; .raw can hold them", codec->width, codec->height));
  }
  av::check(avcodec_open2(codec.get(), nullptr, options.get()), fmt::format("open the {} encoder", coding.encoder));
  return codec;
}

std::vector<AVPixelFormat> encoderFormats(const std::string& encoder) {
  const AVCodec* codec = avcodec_find_encoder_by_name(encoder.c_str());
  if (codec == nullptr) return {};
#if RDV_SUPPORTED_CONFIG
  const void* list = nullptr;
  avcodec_get_supported_config(nullptr, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &list, nullptr);
  const auto* format = static_cast<const AVPixelFormat*>(list);
#else
  const AVPixelFormat* format = codec->pix_fmts;
#endif
  std::vector<AVPixelFormat> formats;
  for (; format != nullptr && *format != AV_PIX_FMT_NONE; ++format) formats.push_back(*format);
  return formats;
}

bool ffv1CanSlice(const PictureFormat& format) {
  constexpr int kMinSide = 32;
  return std::min(format.width, format.height) >= kMinSide &&
         std::ranges::all_of(format.layout.planes, [&](const PlaneLayout& plane) {
           return format.width % (1 << plane.shiftX) == 0 && format.height % (1 << plane.shiftY) == 0;
         });
}

VideoEncoder::VideoEncoder(const VideoCoding& coding, const VideoDescription& video, int threads, bool globalHeader)
    : codec_(openEncoder(coding, video, isPng(coding) ? 1 : threads, globalHeader)),
      height_(video.format.height),
      repacker_(video.format, coding.pixelFormat, isRaw()),
      frameBytes_(frameBytes(*codec_)),
      pool_(av::makeFramePool(frameBytes_)) {
  codec_->height = contextHeightAfterOpening(*codec_);
  if (isPng(coding)) png_ = std::make_unique<PngEncoder>(coding, video, threads);
}

VideoEncoder::~VideoEncoder() = default;

bool VideoEncoder::packetsStandAlone() const {
  return isRaw() || codec_->codec_id == AV_CODEC_ID_WRAPPED_AVFRAME ||
         (codec_->codec_id == AV_CODEC_ID_FFV1 && codec_->gop_size == 1 &&
          codec_->active_thread_type != FF_THREAD_FRAME);
}

void VideoEncoder::describe(AVCodecParameters& parameters) const {
  av::check(avcodec_parameters_from_context(&parameters, codec_.get()), "describe the video");
  parameters.height = height_;
}

void VideoEncoder::borrowPlanes(const PictureView& planes) {
  for (int p = 0; p < kMaxPlanes; ++p) {
    frame_->data[p] = const_cast<uint8_t*>(planes.data[p]);
    frame_->linesize[p] = static_cast<int>(planes.stride[p]);
  }
  // FFmpeg would copy a frame that has no reference-counted buffer, so this one gets a dummy.
  frame_->buf[0] = av::checkAllocated(av_buffer_alloc(1));
}

void VideoEncoder::copyPlanes(const PictureView& picture) {
  frame_->buf[0] = av::checkAllocated(av_buffer_pool_get(pool_.get()));
  if (isRaw()) return repacker_.convert(picture, rawPlanes(pictureFormatOf(*codec_), frame_->buf[0]->data));
  av::check(av_image_fill_arrays(frame_->data, frame_->linesize, frame_->buf[0]->data, codec_->pix_fmt, codec_->width,
                                 height_, kEncoderAlignment),
            "lay out a frame");
  repacker_.convert(picture, framePlanes(*frame_));
}

void VideoEncoder::setInput(const PictureFormat& format) { repacker_ = Repacker(format, codec_->pix_fmt, isRaw()); }

void VideoEncoder::load(const PictureView& picture, FieldOrder fields, const SideData& sideData) {
  av_frame_unref(frame_.get());
  lastPacket_.reset();
  // FFV1 is done with a frame's pixels once it has returned the packet, so it can read the caller's picture in place.
  // Other encoders keep frames to look ahead or back, and need a copy.
  const bool canBorrow = codec_->codec_id == AV_CODEC_ID_FFV1 && packetsStandAlone();
  if (const std::optional<PictureView> planes = canBorrow ? repacker_.borrowAsPlanes(picture) : std::nullopt) {
    borrowPlanes(*planes);
  } else {
    copyPlanes(picture);
  }
  frame_->format = codec_->pix_fmt;
  frame_->width = codec_->width;
  frame_->height = height_;
  frame_->sample_aspect_ratio = codec_->sample_aspect_ratio;
  frame_->color_primaries = codec_->color_primaries;
  frame_->color_trc = codec_->color_trc;
  frame_->colorspace = codec_->colorspace;
  frame_->color_range = codec_->color_range;
  av::setFieldOrder(*frame_, fields);
  addSideData(*frame_, sideData);
  frame_->pts = frames_++;
}

void VideoEncoder::encode(const OnPacket& onPacket) {
  if (png_) return png_->encode(*frame_, false, onPacket);
  const auto pass = [&](AVPacket& packet) {
    if (packetsStandAlone()) lastPacket_ = av::own(av_packet_clone(&packet));
    onPacket(packet);
  };
  if (!isRaw()) return av::encode(*codec_, frame_.get(), *packet_, pass);
  // A raw frame's buffer becomes the packet directly, since the encoder would only copy it.
  av_packet_unref(packet_.get());
  std::swap(packet_->buf, frame_->buf[0]);
  packet_->data = packet_->buf->data;
  packet_->size = frameBytes_;
  packet_->flags = AV_PKT_FLAG_KEY;
  packet_->pts = packet_->dts = frame_->pts;
  pass(*packet_);
}

void VideoEncoder::repeat(const OnPacket& onPacket) {
  frame_->pts = frames_++;
  if (png_) return png_->encode(*frame_, true, onPacket);
  if (!lastPacket_) return encode(onPacket);
  const av::Owned<AVPacket> packet = av::own(av_packet_clone(lastPacket_.get()));
  packet->pts = packet->dts = frame_->pts;
  onPacket(*packet);
}

void VideoEncoder::finish(const OnPacket& onPacket) {
  if (png_) return png_->flush(onPacket);
  if (!isRaw()) av::encode(*codec_, nullptr, *packet_, onPacket);
}

}  // namespace rdv
