#include "media/tracks/video_track.h"

#include <fmt/core.h>

#include <deque>

#include "media/output/sink_kinds.h"
#include "media/output/video_encoder.h"
#include "media/tracks/tracks.h"

namespace rdv {
namespace {

class VideoTrackRecoder final : public TrackConverter {
 public:
  VideoTrackRecoder(const Track& track, const AVCodecParameters& source, const VideoDescription& video,
                    const VideoCoding& coding)
      : format_(video.format), decoder_(track), encoder_(coding, video, 1, true) {
    const av::Owned<AVCodecParameters> made = av::own(avcodec_parameters_alloc());
    encoder_.describe(*made);
    made->sample_aspect_ratio = source.sample_aspect_ratio;
    made->color_range = av::impliesFullRange(format_.layout.name) ? AVCOL_RANGE_JPEG : source.color_range;
    made->color_primaries = source.color_primaries;
    made->color_trc = source.color_trc;
    made->color_space = source.color_space;
    made->field_order = source.field_order;
    track_ = withCodingOf(trackOf(*made, track.timeBase), track);
  }

  [[nodiscard]] Track track() const override { return track_; }
  void convert(const TrackPacket& packet, const PacketCallback& callback) override { recode(&packet, callback); }

  void finish(const PacketCallback& callback) override {
    recode(nullptr, callback);
    encoder_.finish([&](const AVPacket& packet) { callback(timed(packet)); });
  }

  [[nodiscard]] std::string loss() const override {
    return misfits_ > 0
               ? fmt::format("{} of its pictures have another size or pixel format, and are left out", misfits_)
               : "";
  }

 private:
  void recode(const TrackPacket* packet, const PacketCallback& callback) {
    decoder_.decode(packet, [&](const PictureFormat& format, const PictureView& picture, FrameTime time) {
      if (format != format_) {
        ++misfits_;
        return;
      }
      times_.push_back(time);
      encoder_.load(picture, FieldOrder::kUnknown, {});
      encoder_.encode([&](const AVPacket& coded) { callback(timed(coded)); });
    });
  }

  TrackPacket timed(const AVPacket& coded) {
    TrackPacket packet = trackPacketOf(coded, 0);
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
  int64_t misfits_ = 0;
};

}  // namespace

VideoTrackDecoder::VideoTrackDecoder(const Track& track) {
  const av::Owned<AVCodecParameters> parameters = parametersOf(track);
  decoder_ = av::makeDecoder(avcodec_find_decoder(parameters->codec_id), *parameters, av::toAv(track.timeBase));
  decoder_->flags |= AV_CODEC_FLAG_UNALIGNED;
  av::check(avcodec_open2(decoder_.get(), nullptr, nullptr), "open the video decoder");
}

void VideoTrackDecoder::decode(const TrackPacket* packet, const Callback& callback) {
  if (packet != nullptr && packet->data.empty()) return;  // a decoder would take it for the end
  // The packets are kept as they came, so one that cannot be decoded gives no picture here as in its source.
  avcodec_send_packet(decoder_.get(), packet == nullptr ? nullptr : avPacketOf(*packet).get());
  const av::Owned<AVFrame> frame = av::own(av_frame_alloc());
  while (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) {
    if (map_.format != frame->format || format_.width != frame->width || format_.height != frame->height) {
      map_ = PixelMap::of(static_cast<AVPixelFormat>(frame->format));
      format_ = {frame->width, frame->height, map_.layout};
      validate(format_);
      picture_.emplace(format_);
    }
    pack(map_, format_, planesOf(*frame), picture_->mutableView());
    const int64_t stated = frame->pts != AV_NOPTS_VALUE ? frame->pts : frame->best_effort_timestamp;
    const FrameTime time{stated != AV_NOPTS_VALUE ? stated : nextPts_, std::max<int64_t>(av::durationOf(*frame), 1)};
    nextPts_ = av_sat_add64(time.pts, time.duration);
    callback(format_, picture_->view(), time);
  }
}

std::unique_ptr<TrackConverter> makeVideoTrackRecoder(const Track& track) {
  const av::Owned<AVCodecParameters> source = parametersOf(track);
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
