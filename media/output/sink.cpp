#include "media/output/sink.h"

extern "C" {
#include <libavutil/opt.h>
}

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "core/advice.h"
#include "core/error.h"
#include "core/time_base.h"
#include "media/ffmpeg/side_data.h"
#include "media/ffmpeg/side_data_names.h"
#include "media/input/frame_clock.h"
#include "media/output/export_tags.h"
#include "media/output/matroska_extras.h"
#include "media/output/sink_kinds.h"
#include "media/output/sink_losses.h"
#include "media/output/sink_streams.h"
#include "media/tracks/tracks.h"

namespace rdv {
namespace {

using enum SinkKind;

// The AVI muxer fills a pause with empty chunks, but refuses to write over 60,000 at once.
constexpr int64_t kLongestAviSkip = 50'000;

// Returns the settings with the metadata as the muxer gets it.
SinkSettings prepared(SinkSettings settings) {
  Metadata& metadata = settings.metadata;
  filterTags(settings.kind, metadata);
  if (isForSharing(settings.kind)) {
    std::erase_if(metadata.videoSideData, [](const auto& entry) { return !isShared(entry.first); });
  }
  if (const auto& matrix = settings.video.displayMatrix) {
    setValue(metadata.videoSideData, side_data::kDisplayMatrix, side_data::bytesOf(*matrix));
  }
  if (settings.kind == kMkv) metadata = matroska::wrap(std::move(metadata));
  return settings;
}

}  // namespace

class Sink::Writer {
 public:
  Writer(int descriptor, const SinkSettings& given)
      : coding(codingFor(given.kind, given.video.format)),
        video(given.video),
        muxer(traitsOf(given.kind).muxer, descriptor),
        losses(lossesOf(given)),
        settings_(prepared(given)),
        traits_(traitsOf(given.kind)),
        encoder_(coding, video, traits_.kind == kPng ? 1 : given.threads,
                 (muxer.container().oformat->flags & AVFMT_GLOBALHEADER) != 0),
        stream_(&addVideo(muxer, settings_, encoder_)) {
    for (const Track& track : settings_.metadata.tracks) routes_.push_back({&addTrack(muxer, track), track.timeBase});
    for (size_t i = 0; i < given.metadata.tracks.size(); ++i) {
      routes_[i].wrapped = given.metadata.tracks[i].kind != settings_.metadata.tracks[i].kind;
    }
    if (traits_.kind == kPng || traits_.kind == kApng) imageSideData_ = settings_.metadata.videoSideData;
    addTagsAndChapters(muxer, settings_);
    const bool raw = coding.encoder == "rawvideo";
    // Frames wait this long for a silent track, and raw ones are large.
    muxer.container().max_interleave_delta = raw ? AV_TIME_BASE / 20 : AV_TIME_BASE;
    muxer.container().pb->direct = raw ? 1 : 0;
    configure(muxer, settings_);
    muxer.start();
  }

  void describe(const VideoDescription& next) {
    if (next.format != video.format) encoder_.setInput(next.format);
    video = next;
    for (std::string& line : lossesOf({settings_.kind, next})) {
      if (std::ranges::count(losses, line) == 0) losses.push_back(std::move(line));
    }
  }

  void write(const PictureView& picture, FrameTime time, const FrameExtras& extras) {
    if (traits_.kind == kPng && last_) throw Error(ErrorKind::kFailed, "a .png file holds only one frame");
    const Nanoseconds pts = toNanoseconds(time.pts, video.timeBase);
    if (!last_) shift_ = settings_.firstPicture - settings_.origin - pts;
    const Pending frame{av_sat_add64(pts, shift_), toNanoseconds(time.duration, video.timeBase), extras.sideData};
    if (last_) checkStep(av_sat_sub64(frame.start, last_->start));
    last_ = frame;
    ++frames_;
    pending_.push_back(frame);
    load(picture, extras.sideData ? *extras.sideData : SideData());
    encoder_.encode([this](AVPacket& packet) { writeVideo(packet); });
  }

  void write(const TrackPacket& packet) {
    if (packet.track >= routes_.size()) throw Error(ErrorKind::kDamaged, "a packet belongs to no track");
    Route& route = routes_[packet.track];
    const av::Owned<AVPacket> coded = avPacketOf(route.wrapped ? matroska::wrap(packet) : packet);
    // FFmpeg's demuxers and muxers alike have no use for a packet without data.
    if (coded->size > 0) writeTrack(route, *coded);
  }

  void finish() {
    encoder_.finish([this](AVPacket& packet) { writeVideo(packet); });
    if (last_) keepLastDuration(*last_);
    muxer.finish();
  }

  VideoCoding coding;
  VideoDescription video;
  Muxer muxer;
  std::vector<std::string> losses;
  std::vector<std::string> notes;

 private:
  // A frame whose packet has not been written. Its start counts from the export's time 0.
  struct Pending {
    Nanoseconds start = 0;
    Nanoseconds duration = 0;
    std::shared_ptr<const SideData> sideData;
  };

  struct Route {
    AVStream* stream = nullptr;
    Rational timeBase;     // of the packets that are given
    bool wrapped = false;  // as in media/output/matroska_extras.h
    int64_t nextTime = 0;  // for a packet without one
  };

  void say(std::vector<std::string>& lines, const std::string& what) {
    if (said_.insert(what).second) lines.push_back(fmt::format(".{} {}", traits_.extension, what));
  }

  void load(const PictureView& picture, const SideData& own) {
    const std::vector<uint8_t>* fields = findValue(own, side_data::kFieldOrder);
    SideData forImage = imageSideData_;
    for (const auto& [name, bytes] : own) {
      if (traits_.kind == kPng) setValue(forImage, name, bytes);
      if (!keepsFrameSideData(traits_.kind, name)) say(losses, lostSideDataText(name));
    }
    encoder_.load(picture, fields == nullptr ? video.fieldOrder : side_data::valueOf<FieldOrder>(*fields), forImage);
    if (encoder_.lostSpareBits()) {
      say(losses, "does not keep the bits of a pixel that show nothing, which vary here; .raw does");
    }
  }

  [[nodiscard]] int64_t ticksOf(Nanoseconds time) const {
    return rescaleNearest(time, kNanosecond, av::fromAv(stream_->time_base));
  }

  // Whether a span differs from one step of the stated rate by more than rounding explains.
  [[nodiscard]] bool offRate(Nanoseconds span) const {
    const Nanoseconds tick = std::min(toNanoseconds(1, video.timeBase), kOneMillisecond);
    return std::abs(av_sat_sub64(span, toNanoseconds(1, frameStep(video.frameRate)))) > tick + 2;
  }

  // Takes the time from one frame to the next, or to the end.
  void checkStep(Nanoseconds step) {
    // A cut may have shortened the first frame.
    if (traits_.timing == Timing::kNone && offRate(step) &&
        (frames_ > 1 || step > toNanoseconds(1, frameStep(video.frameRate)))) {
      say(losses, "does not keep the times of unevenly spaced frames" + advise(Advice::kEvenOutFrames));
    }
    const bool tooLong = traits_.kind == kApng
                             ? step > UINT16_MAX * kOneSecond
                             : (traits_.kind == kMov || traits_.kind == kMp4) && ticksOf(step) >= INT32_MAX;
    if (tooLong) {
      throw Error(ErrorKind::kFailed, fmt::format(".{} cannot hold this pause of {:.0f} s between two frames; .mkv can",
                                                  traits_.extension, toSeconds(step, kNanosecond)));
    }
    if (traits_.kind == kApng && std::abs(toNanoseconds(1, av::fromAv(apngDelay(step))) - step) > kOneMillisecond) {
      say(losses, "rounds the length of a long pause by over 1 ms; .mkv does not");
    }
  }

  // APNG states how long a frame shows as a fraction of two 16-bit numbers.
  static AVRational apngDelay(Nanoseconds time) {
    AVRational seconds{};
    av_reduce(&seconds.num, &seconds.den, std::max<Nanoseconds>(time, 0), kOneSecond, UINT16_MAX);
    return seconds;
  }

  void keepLastDuration(const Pending& last) {
    if (traits_.timing != Timing::kNone) checkStep(last.duration);
    void* options = muxer.container().priv_data;
    if (traits_.kind == kApng) {
      av::check(av_opt_set_q(options, "final_delay", apngDelay(last.duration), 0), "store the last duration");
    } else if (traits_.kind == kGif) {
      const int64_t hundredths = std::min<int64_t>(rescaleNearest(last.duration, kNanosecond, {1, 100}), UINT16_MAX);
      av::check(av_opt_set_int(options, "final_delay", hundredths, 0), "store the last duration");
    } else if (traits_.kind == kAvi) {
      const int64_t lastTick = ticksOf(av_sat_add64(last.start, last.duration)) - 1;
      skipAviTicks(lastTick);
      if (lastTick > aviTick_) writeEmptyAviChunk(lastTick);
    } else if (traits_.kind == kNut && offRate(last.duration)) {
      say(notes, "does not keep the duration of the last frame");
    }
  }

  // AVI has a chunk for every tick, and an empty one leaves the picture as it is.
  void writeEmptyAviChunk(int64_t tick) {
    const av::Owned<AVPacket> empty = avPacketOf({.pts = tick, .dts = tick, .duration = 1, .key = false});
    empty->stream_index = stream_->index;
    muxer.write(*empty, false);
    aviTick_ = tick;
  }

  // Prepares for a chunk at that tick.
  void skipAviTicks(int64_t tick) {
    if (aviTick_ < 0 && tick > 0) writeEmptyAviChunk(0);
    while (tick - aviTick_ > kLongestAviSkip) writeEmptyAviChunk(aviTick_ + kLongestAviSkip);
  }

  void writeVideo(AVPacket& packet) {
    const Pending frame = std::move(pending_.front());
    pending_.pop_front();
    packet.stream_index = stream_->index;
    packet.duration = 1;
    if (traits_.timing != Timing::kNone) {
      packet.pts = ticksOf(frame.start);
      packet.duration =
          std::max<int64_t>(1, av_sat_sub64(ticksOf(av_sat_add64(frame.start, frame.duration)), packet.pts));
      if (!isForSharing(traits_.kind) && distanceFromTick(frame.start, av::fromAv(stream_->time_base)) > 2) {
        say(notes, traits_.kind == kMkv ? "rounds timestamps to 1 ms" : "rounds timestamps");
      }
    }
    packet.dts = packet.pts;
    if (traits_.kind == kMkv && frame.sideData) addSideData(packet, matroska::wrap(*frame.sideData));
    if (traits_.kind == kAvi) {
      skipAviTicks(packet.pts);
      aviTick_ = std::max(packet.pts, aviTick_ + 1);
    }
    if (muxer.write(packet, traits_.timing == Timing::kAny)) {
      say(losses, "needs rising timestamps, so equal or falling ones moved forward");
    }
  }

  void writeTrack(Route& route, AVPacket& packet) {
    AVStream& stream = *route.stream;
    const AVCodecParameters& codec = *stream.codecpar;
    const bool isVideo = codec.codec_type == AVMEDIA_TYPE_VIDEO;
    if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts == AV_NOPTS_VALUE ? route.nextTime : packet.dts;
    // Matroska does not tell when the first few of reordered pictures are decoded.
    const int64_t delay =
        isVideo ? (codec.video_delay + 1) * std::max<int64_t>(packet.duration, 1) * codec.video_delay : 0;
    if (packet.dts == AV_NOPTS_VALUE) packet.dts = av_sat_sub64(packet.pts, delay);
    route.nextTime = av_sat_add64(packet.pts, packet.duration);

    const bool hasDelay =
        (traits_.kind == kMkv || traits_.kind == kWebm) && storesCodecDelay(avcodec_get_name(codec.codec_id));
    const Rational timeBase = av::fromAv(stream.time_base);
    const auto moved = [&](int64_t ticks) {
      return rescaleNearest(toNanoseconds(ticks, route.timeBase) - settings_.origin, kNanosecond, timeBase);
    };
    packet.stream_index = stream.index;
    packet.duration = moved(route.nextTime) - moved(packet.pts);
    packet.pts = moved(packet.pts);
    packet.dts = moved(packet.dts);
    // Matroska stores each time with the codec's delay added, which FFmpeg 5 leaves to its caller.
    if (hasDelay && codec.sample_rate > 0 && LIBAVFORMAT_VERSION_MAJOR < 60) {
      packet.pts = packet.dts += av_rescale_q(codec.initial_padding, {1, codec.sample_rate}, stream.time_base);
    }
    if (codec.codec_type == AVMEDIA_TYPE_SUBTITLE && packet.pts < 0) {
      if (packet.pts + packet.duration <= 0 && !route.wrapped) return;  // it ends before anything shows
      packet.duration = std::max<int64_t>(packet.pts + packet.duration, 0);
      packet.pts = packet.dts = 0;
    }
    const bool mayBeNegative = traits_.timing == Timing::kAny || (hasDelay && codec.initial_padding > 0) ||
                               (isVideo && packet.pts >= 0 && traits_.kind != kNut);
    const int64_t stated = packet.pts;
    const bool hasData = codec.codec_type != AVMEDIA_TYPE_AUDIO || packet.duration > 0;
    if (muxer.write(packet, mayBeNegative) && hasData &&
        muxer.lastPts() - stated > rescaleUp(1, kMillisecond, timeBase)) {
      say(losses, "needs rising timestamps from 0, so some packets of a track moved");
    }
  }

  SinkSettings settings_;
  SinkTraits traits_;
  VideoEncoder encoder_;
  AVStream* stream_;
  std::vector<Route> routes_;
  SideData imageSideData_;  // that goes into each picture
  Nanoseconds shift_ = 0;   // from the frames' times to the export's
  std::deque<Pending> pending_;
  std::optional<Pending> last_;
  int64_t frames_ = 0;
  int64_t aviTick_ = -1;  // of the last chunk
  std::set<std::string> said_;
};

Sink::Sink(int descriptor, const SinkSettings& settings) : writer_(std::make_unique<Writer>(descriptor, settings)) {}
Sink::Sink(Sink&&) noexcept = default;
Sink& Sink::operator=(Sink&&) noexcept = default;
Sink::~Sink() = default;

void Sink::describe(const VideoDescription& video) { writer_->describe(video); }
void Sink::write(const PictureView& picture, FrameTime time, const FrameExtras& extras) {
  writer_->write(picture, time, extras);
}
void Sink::write(const TrackPacket& packet) { writer_->write(packet); }
void Sink::finish() { writer_->finish(); }
const std::vector<std::string>& Sink::losses() const { return writer_->losses; }

std::vector<std::string> Sink::notes() const {
  std::vector<std::string> notes = writer_->notes;
  const std::string& own = writer_->video.format.layout.name;
  const std::string_view stored = av_get_pix_fmt_name(writer_->coding.pixelFormat);
  if (own != stored) notes.push_back(fmt::format("{} repacked as {}", own, stored));
  return notes;
}

}  // namespace rdv
