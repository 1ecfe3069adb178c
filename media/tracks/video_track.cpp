#include "media/tracks/video_track.h"

#include <fmt/core.h>

#include <deque>

#include "media/output/sink_coding.h"
#include "media/output/video_encoder.h"
#include "media/pixel/pixel_copy.h"
#include "media/tracks/av_tracks.h"

namespace rdv {
namespace {

class VideoTrackRecoder final : public TrackConverter {
 public:
  VideoTrackRecoder(const Track& track, const AVCodecParameters& source, const VideoDescription& video,
                    const VideoCoding& coding)
      : format_(video.format), decoder_(track), encoder_(coding, video, 1, true) {
    const av::Owned<AVCodecParameters> encoded = av::own(avcodec_parameters_alloc());
    encoder_.describe(*encoded);
    encoded->sample_aspect_ratio = source.sample_aspect_ratio;
    encoded->color_range = av::impliesFullRange(format_.layout.name) ? AVCOL_RANGE_JPEG : source.color_range;
    encoded->color_primaries = source.color_primaries;
    encoded->color_trc = source.color_trc;
    encoded->color_space = source.color_space;
    encoded->field_order = source.field_order;
    track_ = withMetadataFrom(toTrack(*encoded, track.timeBase), track);
  }

  [[nodiscard]] Track track() const override { return track_; }
  void convert(const TrackPacket& packet, const PacketCallback& callback) override { recode(&packet, callback); }

  void finish(const PacketCallback& callback) override {
    recode(nullptr, callback);
    encoder_.finish([&](const AVPacket& packet) { callback(withPictureTime(packet)); });
  }

  [[nodiscard]] std::string loss() const override {
    return mismatchedPictures_ > 0
               ? fmt::format("{} of its pictures have another size or pixel format, and are left out",
                             mismatchedPictures_)
               : "";
  }

 private:
  void recode(const TrackPacket* packet, const PacketCallback& callback) {
    decoder_.decode(packet, [&](const PictureFormat& format, const PictureView& picture, FrameTime time) {
      if (format != format_) {
        ++mismatchedPictures_;
        return;
      }
      times_.push_back(time);
      encoder_.load(picture, FieldOrder::kUnknown, {});
      encoder_.encode([&](const AVPacket& coded) { callback(withPictureTime(coded)); });
    });
  }

  // Gives an encoded packet the time of its picture. FFV1 keeps the pictures in order.
  TrackPacket withPictureTime(const AVPacket& coded) {
    TrackPacket packet = toTrackPacket(coded, 0);
    packet.pts = packet.dts = times_.front().pts;
    packet.duration = times_.front().duration;
    times_.pop_front();
    return packet;
  }

  PictureFormat format_;
  VideoTrackDecoder decoder_;
  VideoEncoder encoder_;
  Track track_;
  std::deque<FrameTime> times_;  // of the pictures inside the encoder
  int64_t mismatchedPictures_ = 0;
};

}  // namespace

VideoTrackDecoder::VideoTrackDecoder(const Track& track) {
  const av::Owned<AVCodecParameters> parameters = toCodecParameters(track);
  decoder_ = av::makeDecoder(avcodec_find_decoder(parameters->codec_id), *parameters, av::toAv(track.timeBase));
  // Without this flag the decoder may crop less from the left edge than the stream asks, to keep its rows aligned.
  decoder_->flags |= AV_CODEC_FLAG_UNALIGNED;
  av::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "open the video decoder");
}

void VideoTrackDecoder::decode(const TrackPacket* packet, const Callback& callback) {
  // The decoder would mistake an empty packet for the end of the stream.
  if (packet != nullptr && packet->data.empty()) return;
  // Errors are ignored. The packets are stored as they came, so one that fails here gave no picture in the source
  // either.
  avcodec_send_packet(decoder_.get(), packet == nullptr ? nullptr : toAvPacket(*packet).get());
  const av::Owned<AVFrame> frame = av::own(av_frame_alloc());
  while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
    if (map_.format != frame->format || format_.width != frame->width || format_.height != frame->height) {
      map_ = PixelMap::of(static_cast<AVPixelFormat>(frame->format));
      format_ = {frame->width, frame->height, map_.layout};
      validate(format_);
      picture_.emplace(format_);
    }
    pack(map_, format_, framePlanes(*frame), picture_->mutableView());
    const int64_t stated = frame->pts != AV_NOPTS_VALUE ? frame->pts : frame->best_effort_timestamp;
    const FrameTime time{stated != AV_NOPTS_VALUE ? stated : nextPts_, std::max<int64_t>(av::durationOf(*frame), 1)};
    nextPts_ = av_sat_add64(time.pts, time.duration);
    callback(format_, picture_->view(), time);
  }
}

std::unique_ptr<TrackConverter> makeVideoTrackRecoder(const Track& track) {
  const av::Owned<AVCodecParameters> source = toCodecParameters(track);
  if (!av::canDecode(track.codec) || source->format < 0 || std::min(source->width, source->height) < 1 ||
      std::max(source->width, source->height) > kMaxSide) {
    return nullptr;
  }
  const VideoDescription video{
      {source->width, source->height, PixelMap::of(static_cast<AVPixelFormat>(source->format)).layout}};
  const std::optional<VideoCoding> coding = findCoding(SinkKind::kMkv, video.format);
  return coding ? std::make_unique<VideoTrackRecoder>(track, *source, video, *coding) : nullptr;
}

}  // namespace rdv
