#include "media/sink.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "core/error.h"
#include "media/frame_clock.h"
#include "media/sink_kinds.h"
#include "media/sink_streams.h"
#include "media/tracks.h"

namespace rdv {

class Sink::Writer {
 public:
  Writer(int descriptor, const SinkSettings& settings)
      : coding(codingFor(settings.kind, settings.video.format)),
        video(settings.video),
        muxer(traitsOf(settings.kind).muxer, descriptor),
        warnings(lossesOf(settings)),
        traits_(traitsOf(settings.kind)),
        encoder_(coding, video, traits_.kind == SinkKind::kPng ? 1 : settings.threads,
                 (muxer.container().oformat->flags & AVFMT_GLOBALHEADER) != 0),
        stream_(&addVideo(muxer, settings, encoder_)),
        tracks_(settings.metadata.tracks),
        routes_(addTracks(muxer, settings, warnings)) {
    addTagsAndChapters(muxer, settings);
    const bool raw = coding.encoder == "rawvideo";
    // Frames wait this long for a silent track, and raw ones are large.
    muxer.container().max_interleave_delta = raw ? AV_TIME_BASE / 20 : AV_TIME_BASE;
    muxer.container().pb->direct = raw ? 1 : 0;
    if (traits_.kind == SinkKind::kY4m) muxer.container().strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    if (traits_.kind == SinkKind::kMkv) {
      // The muxer gathers a cluster in memory.
      constexpr int64_t kClusterBytes = 512 << 10;
      av::check(av_opt_set_int(muxer.container().priv_data, "cluster_size_limit", kClusterBytes, 0),
                "set up the muxer");
    }
    if (traits_.kind != SinkKind::kMp4 && traits_.kind != SinkKind::kMov) return;
    muxer.putIndexFirst(traits_.kind == SinkKind::kMp4);
    // The muxer would leave out a colour description that is known only in part.
    if (video.colour != Colour{.range = video.colour.range}) {
      av::check(av_opt_set(muxer.container().priv_data, "movflags", "+write_colr", 0), "set up the muxer");
    }
  }

  void write(const PictureView& picture, FrameTime time) {
    if (traits_.kind == SinkKind::kPng && last_) throw Error(Fault::kFailed, "a .png file holds only one frame");
    if (traits_.timing == Timing::kNone && last_ && offRate(av_sat_sub64(time.pts, last_->pts))) {
      warn("does not keep the times of unevenly spaced frames");
    }
    last_ = time;
    times_.push_back(time);
    encoder_.load(picture);
    if (encoder_.lostSpareBits())
      warn("does not keep the bits of a pixel that show nothing, which vary here; .raw does");
    encoder_.encode([this](AVPacket& packet) { writeVideo(packet); });
    if (!origin_ && !awaitsSound()) start();
  }

  void write(const TrackPacket& packet) {
    if (packet.track >= routes_.size()) throw Error(Fault::kDamaged, "a packet belongs to no track");
    TrackRoute& route = routes_[packet.track];
    if (route.stream == nullptr) return;
    if (!origin_) {
      early_.push_back(packet);
    } else if (const av::Owned<AVPacket> coded = avPacketOf(packet); route.converter) {
      convert(route, coded.get());
    } else {
      writeTrack(route, *coded);
    }
  }

  void finish() {
    if (!origin_) start();
    encoder_.finish([this](AVPacket& packet) { writeVideo(packet); });
    for (TrackRoute& route : routes_) {
      if (route.stream != nullptr && route.converter) convert(route, nullptr);
    }
    if (last_) keepLastDuration(*last_);
    muxer.finish();
  }

  VideoCoding coding;
  VideoDescription video;
  Muxer muxer;
  std::vector<std::string> warnings;

 private:
  // The moment that becomes 0 in the export.
  struct Origin {
    int64_t ticks = 0;
    AVRational timeBase{1, 1};
  };

  void warn(std::string_view what) {
    if (warned_.insert(what).second) warnings.push_back(fmt::format(".{} {}", traits_.extension, what));
  }

  // Audio often starts a little before 0, which shows only with its first packet. Frames wait a while for that.
  [[nodiscard]] bool awaitsSound() const {
    constexpr size_t kMostBytes = size_t{32} << 20;
    const int64_t waited = av_sat_sub64(times_.back().pts, times_.front().pts);
    if (traits_.timing != Timing::kPositive || heldBytes_ >= kMostBytes || toSeconds(waited, video.timeBase) > 1) {
      return false;
    }
    for (uint32_t track = 0; track < routes_.size(); ++track) {
      const AVStream* stream = routes_[track].stream;
      if (stream == nullptr || stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO) continue;
      if (std::ranges::find(early_, track, &TrackPacket::track) == early_.end()) return true;
    }
    return false;
  }

  void start() {
    const int64_t firstPts = times_.empty() ? 0 : times_.front().pts;
    Origin origin;
    const auto consider = [&](int64_t ticks, Rational timeBase) {
      if (av_compare_ts(ticks, av::toAv(timeBase), origin.ticks, origin.timeBase) < 0)
        origin = {ticks, av::toAv(timeBase)};
    };
    if (traits_.timing == Timing::kFromZero) origin = {firstPts, av::toAv(video.timeBase)};
    if (traits_.timing == Timing::kPositive) {
      consider(firstPts, video.timeBase);
      for (const TrackPacket& packet : early_) {
        // PCM lacks the samples that a decoder skips.
        if (routes_[packet.track].converter && !isForSharing(traits_.kind)) continue;
        consider(packet.dts.value_or(packet.pts.value_or(0)), tracks_[packet.track].timeBase);
      }
    }
    origin_ = origin;
    muxer.start();
    for (const TrackPacket& packet : std::exchange(early_, {})) write(packet);
    for (const av::Owned<AVPacket>& packet : std::exchange(held_, {})) writeVideo(*packet);
  }

  [[nodiscard]] int64_t inStream(int64_t ticks, Rational timeBase, const AVStream& stream) const {
    const Origin origin = origin_.value_or(Origin{});
    return av_sat_sub64(av_rescale_q(ticks, av::toAv(timeBase), stream.time_base),
                        av_rescale_q(origin.ticks, origin.timeBase, stream.time_base));
  }

  // Whether a span differs from one step of the stated rate by more than rounding explains.
  [[nodiscard]] bool offRate(int64_t ticks) const {
    const AVRational step = av::toAv(frameStep(video.frameRate));
    return std::abs(av_sat_sub64(ticks, av_rescale_q(1, step, av::toAv(video.timeBase)))) > 1;
  }

  void noteRounding(int64_t pts) {
    if (isForSharing(traits_.kind)) return;
    const AVRational own = av::toAv(video.timeBase);
    if (av_compare_ts(av_rescale_q(pts, own, stream_->time_base), stream_->time_base, pts, own) != 0) {
      warn(traits_.kind == SinkKind::kMkv ? "rounds timestamps to 1 ms" : "rounds timestamps");
    }
  }

  void keepLastDuration(FrameTime last) {
    if (traits_.kind == SinkKind::kApng) {
      const AVRational seconds = av_d2q(toSeconds(last.duration, video.timeBase), UINT16_MAX);
      av::check(av_opt_set_q(muxer.container().priv_data, "final_delay", seconds, 0), "store the last duration");
    } else if (traits_.kind == SinkKind::kGif) {
      const int64_t hundredths =
          std::min<int64_t>(std::llround(100 * toSeconds(last.duration, video.timeBase)), UINT16_MAX);
      av::check(av_opt_set_int(muxer.container().priv_data, "final_delay", hundredths, 0), "store the last duration");
    } else if ((traits_.kind == SinkKind::kNut || traits_.kind == SinkKind::kAvi) && offRate(last.duration)) {
      warn("does not keep the duration of the last frame");
    }
  }

  void writeVideo(AVPacket& packet) {
    if (!origin_) {
      heldBytes_ += packet.size;
      held_.push_back(av::own(av_packet_clone(&packet)));
      return;
    }
    const FrameTime time = times_.front();
    times_.pop_front();
    packet.stream_index = stream_->index;
    packet.duration = 1;
    if (traits_.timing != Timing::kNone) {
      noteRounding(time.pts);
      packet.pts = inStream(time.pts, video.timeBase, *stream_);
      const int64_t end = inStream(av_sat_add64(time.pts, time.duration), video.timeBase, *stream_);
      packet.duration = std::max<int64_t>(1, av_sat_sub64(end, packet.pts));
    }
    packet.dts = packet.pts;
    if (muxer.write(packet, traits_.timing == Timing::kAny)) {
      warn("needs rising timestamps, so equal or falling ones moved forward");
    }
  }

  void convert(TrackRoute& route, const AVPacket* packet) {
    if (route.converter && !route.converter->convert(packet, [&](AVPacket& samples) { writeTrack(route, samples); })) {
      warn("lacks some audio that could not be converted");
    }
  }

  void writeTrack(TrackRoute& route, AVPacket& packet) {
    if (packet.dts == AV_NOPTS_VALUE) packet.dts = packet.pts == AV_NOPTS_VALUE ? route.nextTime : packet.pts;
    if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts;
    route.nextTime = av_sat_add64(packet.dts, packet.duration);
    packet.stream_index = route.stream->index;
    packet.pts = inStream(packet.pts, route.timeBase, *route.stream);
    packet.dts = inStream(packet.dts, route.timeBase, *route.stream);
    packet.duration = av_rescale_q(packet.duration, av::toAv(route.timeBase), route.stream->time_base);
    if (route.gapless) return route.gapless->pass(packet, [this](AVPacket& samples) { muxer.write(samples, false); });
    // Matroska stores each time of Opus with the encoder's delay added, which FFmpeg 5 leaves to its caller.
    const bool delayed = route.converter && traits_.kind == SinkKind::kWebm;
    if (delayed && LIBAVFORMAT_VERSION_MAJOR < 60) {
      packet.pts = packet.dts +=
          av_rescale_q(route.stream->codecpar->initial_padding, av::toAv(route.timeBase), route.stream->time_base);
    }
    if (muxer.write(packet, traits_.timing == Timing::kAny || delayed)) {
      warn("needs rising timestamps from 0, so some audio or subtitle packets moved");
    }
  }

  SinkTraits traits_;
  VideoEncoder encoder_;
  AVStream* stream_;
  std::vector<Track> tracks_;
  std::vector<TrackRoute> routes_;
  std::optional<Origin> origin_;           // known once the header is written
  std::vector<TrackPacket> early_;         // before that
  std::vector<av::Owned<AVPacket>> held_;  // likewise, of the video
  size_t heldBytes_ = 0;
  std::deque<FrameTime> times_;  // of the frames that are held or inside the encoder
  std::optional<FrameTime> last_;
  std::set<std::string_view> warned_;
};

Sink::Sink(int descriptor, const SinkSettings& settings) : writer_(std::make_unique<Writer>(descriptor, settings)) {}
Sink::Sink(Sink&&) noexcept = default;
Sink& Sink::operator=(Sink&&) noexcept = default;
Sink::~Sink() = default;

void Sink::write(const PictureView& picture, FrameTime time) { writer_->write(picture, time); }
void Sink::write(const TrackPacket& packet) { writer_->write(packet); }
void Sink::finish() { writer_->finish(); }
std::vector<std::string> Sink::takeWarnings() { return std::exchange(writer_->warnings, {}); }
bool Sink::readerLeft() const { return writer_->muxer.error() == EPIPE; }

std::optional<std::string> Sink::repacking() const {
  const std::string& own = writer_->video.format.layout.name;
  const std::string_view stored = av_get_pix_fmt_name(writer_->coding.pixelFormat);
  return own == stored ? std::nullopt : std::optional(fmt::format("{} repacked as {}", own, stored));
}

}  // namespace rdv
