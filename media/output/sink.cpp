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
#include "core/track/side_data_names.h"
#include "media/ffmpeg/side_data.h"
#include "media/input/frame_clock.h"
#include "media/output/export_tags.h"
#include "media/output/matroska_extras.h"
#include "media/output/sink_coding.h"
#include "media/output/sink_losses.h"
#include "media/output/sink_streams.h"
#include "media/tracks/av_tracks.h"

// A frame passes from VideoEncoder to Muxer. The encoder only numbers its frames, so their real times wait in a queue
// and are put on the packets as those come out, in the same order. Track packets go straight to the muxer, which
// interleaves them with the video. Most of this file adapts timestamps to the limits of each container, and records
// what that loses. media/output/sink_streams.h sets up the header.
namespace rdv {
namespace {

using enum SinkKind;

// The AVI muxer fills a pause with empty chunks, but refuses to write over 60,000 at once.
constexpr int64_t kMaxAviSkip = 50'000;

// Returns the settings with the metadata as the muxer must get it: filtered for this kind, and wrapped for Matroska.
SinkSettings withMuxerMetadata(SinkSettings settings) {
  Metadata& metadata = settings.metadata;
  filterTags(settings.kind, metadata);
  if (isForSharing(settings.kind)) {
    std::erase_if(metadata.videoSideData, [](const auto& entry) { return !isKeptForSharing(entry.first); });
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
        muxer(traitsOf(given.kind).muxer, given.onImage ? std::nullopt : std::optional(descriptor)),
        losses(listLosses(given)),
        settings_(withMuxerMetadata(given)),
        traits_(traitsOf(given.kind)),
        encoder_(coding, video, given.threads, (muxer.container().oformat->flags & AVFMT_GLOBALHEADER) != 0),
        videoStream_(&addVideo(muxer, settings_, encoder_)) {
    for (const Track& track : settings_.metadata.tracks)
      trackStreams_.push_back({&addTrack(muxer, track), track.timeBase});
    for (size_t i = 0; i < given.metadata.tracks.size(); ++i) {
      trackStreams_[i].wrapped = given.metadata.tracks[i].kind != settings_.metadata.tracks[i].kind;
    }
    if (traits_.kind == kPng || traits_.kind == kApng) imageSideData_ = settings_.metadata.videoSideData;
    addTagsAndChapters(muxer, settings_);
    const bool raw = coding.encoder == "rawvideo";
    // The muxer buffers frames for this long while a track has no packets. Raw frames are large, so they wait only
    // 50 ms, and they bypass the I/O buffer.
    muxer.container().max_interleave_delta = raw ? AV_TIME_BASE / 20 : AV_TIME_BASE;
    muxer.container().pb->direct = raw ? 1 : 0;
    configureMuxer(muxer, settings_);
    muxer.start();
  }

  void describe(const VideoDescription& next) {
    if (next.format != video.format) encoder_.setInput(next.format);
    video = next;
    loadedExtras_.reset();
    for (std::string& line : listLosses({settings_.kind, next})) {
      if (std::ranges::count(losses, line) == 0) losses.push_back(std::move(line));
    }
  }

  void write(const PictureView& picture, FrameTime time, const FrameExtras& extras, bool repeat) {
    if (traits_.kind == kPng && lastFrame_ && !settings_.onImage)
      throw Error(ErrorKind::kFailed, "a .png file holds only one frame");
    const Nanoseconds pts = toNanoseconds(time.pts, video.timeBase);
    if (!lastFrame_) shift_ = settings_.firstPicture - settings_.origin - pts;
    const PendingFrame frame{av_sat_add64(pts, shift_), toNanoseconds(time.duration, video.timeBase), extras.sideData};
    if (lastFrame_ && traits_.kind != kPng) checkInterval(av_sat_sub64(frame.start, lastFrame_->start));
    lastFrame_ = frame;
    ++frames_;
    pending_.push_back(frame);
    const auto onPacket = [this](AVPacket& packet) { writeVideo(packet); };
    if (repeat && loadedExtras_ && extras.hasSameSideData(*loadedExtras_)) return encoder_.repeat(onPacket);
    loadedExtras_ = extras;
    loadPicture(picture, extras.sideData ? *extras.sideData : SideData());
    encoder_.encode(onPacket);
  }

  void write(const TrackPacket& packet) {
    if (packet.track >= trackStreams_.size()) throw Error(ErrorKind::kDamaged, "a packet belongs to no track");
    TrackStream& track = trackStreams_[packet.track];
    const av::Owned<AVPacket> coded = toAvPacket(track.wrapped ? matroska::wrap(packet) : packet);
    // FFmpeg's muxers and demuxers have no use for a packet without data.
    if (coded->size > 0) writeTrack(track, *coded);
  }

  void finish() {
    encoder_.finish([this](AVPacket& packet) { writeVideo(packet); });
    if (lastFrame_) keepLastDuration(*lastFrame_);
    muxer.finish();
  }

  VideoCoding coding;
  VideoDescription video;
  Muxer muxer;
  std::vector<std::string> losses;
  std::vector<std::string> notes;

 private:
  // Describes a frame whose packet has not been written yet. Its start counts from the export's time 0.
  struct PendingFrame {
    Nanoseconds start = 0;
    Nanoseconds duration = 0;
    std::shared_ptr<const SideData> sideData;
  };

  struct TrackStream {
    AVStream* stream = nullptr;
    Rational timeBase;     // of the incoming packets
    bool wrapped = false;  // a data track that travels as text; see media/output/matroska_extras.h
    int64_t nextTime = 0;  // the end of the previous packet, for a packet without a timestamp
  };

  // Adds a line such as ".avi WHAT" to the losses or the notes, unless it has been added before.
  void reportOnce(std::vector<std::string>& lines, const std::string& what) {
    if (reported_.insert(what).second) lines.push_back(fmt::format(".{} {}", traits_.extension, what));
  }

  // Hands a picture to the encoder, with its field order and the side data that PNG stores inside the image.
  void loadPicture(const PictureView& picture, const SideData& frameSideData) {
    const std::vector<uint8_t>* fields = findValue(frameSideData, side_data::kFieldOrder);
    SideData forImage = imageSideData_;
    for (const auto& [name, bytes] : frameSideData) {
      if (traits_.kind == kPng) setValue(forImage, name, bytes);
      // Marks have become chapters, unless they come from a pipe. A still image is not expected to keep them.
      if (name == side_data::kMarks && (!settings_.metadata.chapters.empty() || traits_.kind == kPng)) continue;
      if (!keepsFrameSideData(traits_.kind, name)) reportOnce(losses, lostSideDataText(name));
    }
    encoder_.load(picture, fields == nullptr ? video.fieldOrder : side_data::valueOf<FieldOrder>(*fields), forImage);
    if (encoder_.lostSpareBits()) {
      reportOnce(losses, "does not keep the bits of a pixel that show nothing, which vary here; .raw does");
    }
  }

  [[nodiscard]] int64_t toStreamTicks(Nanoseconds time) const {
    return rescaleNearest(time, kNanosecondTimeBase, av::fromAv(videoStream_->time_base));
  }

  // Returns whether a span differs from one frame at the stated rate by more than rounding explains: one tick of at
  // most a millisecond, and 2 ns for the conversions to nanoseconds.
  [[nodiscard]] bool deviatesFromRate(Nanoseconds span) const {
    const Nanoseconds tick = std::min(toNanoseconds(1, video.timeBase), kOneMillisecond);
    return std::abs(av_sat_sub64(span, toNanoseconds(1, framePeriod(video.frameRate)))) > tick + 2;
  }

  // Checks that the container can hold this interval from a frame to the next, or to the end. It warns if the interval
  // changes, and throws if it is too long.
  void checkInterval(Nanoseconds interval) {
    // A short first frame is not reported, since a cut may have shortened it.
    if (traits_.timestamps == Timestamps::kNone && deviatesFromRate(interval) &&
        (frames_ > 1 || interval > toNanoseconds(1, framePeriod(video.frameRate)))) {
      reportOnce(losses, "does not keep the times of unevenly spaced frames" + advise(Advice::kEvenOutFrames));
    }
    const bool tooLong = traits_.kind == kApng ? interval > UINT16_MAX * kOneSecond
                                               : isQuickTime(traits_.kind) && toStreamTicks(interval) >= INT32_MAX;
    if (tooLong) {
      throw Error(ErrorKind::kFailed, fmt::format(".{} cannot hold this pause of {:.0f} s between two frames; .mkv can",
                                                  traits_.extension, toSeconds(interval, kNanosecondTimeBase)));
    }
    if (traits_.kind == kApng &&
        std::abs(toNanoseconds(1, av::fromAv(apngDelay(interval))) - interval) > kOneMillisecond) {
      reportOnce(losses, "rounds the length of a long pause by over 1 ms; .mkv does not");
    }
  }

  // APNG states how long a frame shows as a fraction of two 16-bit numbers.
  static AVRational apngDelay(Nanoseconds time) {
    AVRational seconds{};
    av_reduce(&seconds.num, &seconds.den, std::max<Nanoseconds>(time, 0), kOneSecond, UINT16_MAX);
    return seconds;
  }

  // No later timestamp implies the duration of the last frame, so some containers need it stated in a way of their own.
  void keepLastDuration(const PendingFrame& last) {
    if (traits_.timestamps != Timestamps::kNone) checkInterval(last.duration);
    void* options = muxer.container().priv_data;
    if (traits_.kind == kApng) {
      av::check(av_opt_set_q(options, "final_delay", apngDelay(last.duration), 0), "store the last duration");
    } else if (traits_.kind == kGif) {
      const int64_t hundredths =
          std::min<int64_t>(rescaleNearest(last.duration, kNanosecondTimeBase, {1, 100}), UINT16_MAX);
      av::check(av_opt_set_int(options, "final_delay", hundredths, 0), "store the last duration");
    } else if (traits_.kind == kAvi) {
      const int64_t lastTick = toStreamTicks(av_sat_add64(last.start, last.duration)) - 1;
      skipAviTicks(lastTick);
      if (lastTick > aviTick_) writeEmptyAviChunk(lastTick);
    } else if (traits_.kind == kNut && deviatesFromRate(last.duration)) {
      reportOnce(notes, "does not keep the duration of the last frame");
    }
  }

  // AVI has a chunk for every tick, and an empty one leaves the picture as it is.
  void writeEmptyAviChunk(int64_t tick) {
    const av::Owned<AVPacket> empty = toAvPacket({.pts = tick, .dts = tick, .duration = 1, .key = false});
    empty->stream_index = videoStream_->index;
    muxer.write(*empty, false);
    aviTick_ = tick;
  }

  // Writes the empty chunks that must precede a chunk at `tick`: one at tick 0, and enough to break up a long pause.
  void skipAviTicks(int64_t tick) {
    if (aviTick_ < 0 && tick > 0) writeEmptyAviChunk(0);
    while (tick - aviTick_ > kMaxAviSkip) writeEmptyAviChunk(aviTick_ + kMaxAviSkip);
  }

  void writeVideo(AVPacket& packet) {
    const PendingFrame frame = std::move(pending_.front());
    pending_.pop_front();
    if (settings_.onImage) return settings_.onImage({packet.data, static_cast<size_t>(packet.size)});
    packet.stream_index = videoStream_->index;
    packet.duration = 1;
    if (traits_.timestamps != Timestamps::kNone) {
      packet.pts = toStreamTicks(frame.start);
      packet.duration =
          std::max<int64_t>(1, av_sat_sub64(toStreamTicks(av_sat_add64(frame.start, frame.duration)), packet.pts));
      // An error of up to 2 ns comes from the conversion to nanoseconds, and not from the container.
      if (!isForSharing(traits_.kind) && distanceFromTick(frame.start, av::fromAv(videoStream_->time_base)) > 2) {
        reportOnce(notes, traits_.kind == kMkv ? "rounds timestamps to 1 ms" : "rounds timestamps");
      }
    }
    packet.dts = packet.pts;
    if (traits_.kind == kMkv && frame.sideData) addSideData(packet, matroska::wrap(*frame.sideData));
    if (traits_.kind == kAvi) {
      skipAviTicks(packet.pts);
      aviTick_ = std::max(packet.pts, aviTick_ + 1);
    }
    if (muxer.write(packet, traits_.timestamps == Timestamps::kAny)) {
      reportOnce(losses, "needs rising timestamps, so equal or falling ones moved forward");
    }
  }

  void writeTrack(TrackStream& track, AVPacket& packet) {
    AVStream& stream = *track.stream;
    const AVCodecParameters& codec = *stream.codecpar;
    const bool isVideo = codec.codec_type == AVMEDIA_TYPE_VIDEO;
    if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts == AV_NOPTS_VALUE ? track.nextTime : packet.dts;
    // Matroska gives no decoding times for the first few pictures of a reordered stream. They get times that are safely
    // earlier than those that follow.
    const int64_t delay =
        isVideo ? (codec.video_delay + 1) * std::max<int64_t>(packet.duration, 1) * codec.video_delay : 0;
    if (packet.dts == AV_NOPTS_VALUE) packet.dts = av_sat_sub64(packet.pts, delay);
    track.nextTime = av_sat_add64(packet.pts, packet.duration);

    const bool hasCodecDelay = isMatroska(traits_.kind) && storesCodecDelay(avcodec_get_name(codec.codec_id));
    const Rational timeBase = av::fromAv(stream.time_base);
    const auto toExportTicks = [&](int64_t ticks) {
      return rescaleNearest(toNanoseconds(ticks, track.timeBase) - settings_.origin, kNanosecondTimeBase, timeBase);
    };
    packet.stream_index = stream.index;
    packet.duration = toExportTicks(track.nextTime) - toExportTicks(packet.pts);
    packet.pts = toExportTicks(packet.pts);
    packet.dts = toExportTicks(packet.dts);
    // Matroska stores each timestamp with the codec delay added. FFmpeg 5 leaves that addition to its caller.
    if (hasCodecDelay && codec.sample_rate > 0 && LIBAVFORMAT_VERSION_MAJOR < 60) {
      packet.pts = packet.dts += av_rescale_q(codec.initial_padding, {1, codec.sample_rate}, stream.time_base);
    }
    if (codec.codec_type == AVMEDIA_TYPE_SUBTITLE && packet.pts < 0) {
      if (packet.pts + packet.duration <= 0 && !track.wrapped) return;  // It ends before the export starts.
      packet.duration = std::max<int64_t>(packet.pts + packet.duration, 0);
      packet.pts = packet.dts = 0;
    }
    // Even where presentation times start at 0, the priming that a codec delay hides may come earlier, and so may the
    // decoding times of reordered video, except in NUT.
    const bool mayBeNegative = traits_.timestamps == Timestamps::kAny || (hasCodecDelay && codec.initial_padding > 0) ||
                               (isVideo && packet.pts >= 0 && traits_.kind != kNut);
    const int64_t stated = packet.pts;
    const bool hasDuration = codec.codec_type != AVMEDIA_TYPE_AUDIO || packet.duration > 0;
    if (muxer.write(packet, mayBeNegative) && hasDuration &&
        muxer.lastPts() - stated > rescaleUp(1, kMillisecondTimeBase, timeBase)) {
      reportOnce(losses, "needs rising timestamps from 0, so some packets of a track moved");
    }
  }

  SinkSettings settings_;
  SinkTraits traits_;
  VideoEncoder encoder_;
  AVStream* videoStream_;
  std::vector<TrackStream> trackStreams_;
  SideData imageSideData_;  // goes into every PNG image
  Nanoseconds shift_ = 0;   // is added to a frame's time to give its time in the export
  std::deque<PendingFrame> pending_;
  std::optional<PendingFrame> lastFrame_;
  std::optional<FrameExtras> loadedExtras_;  // of the frame in the encoder; empty if that cannot be repeated
  int64_t frames_ = 0;
  int64_t aviTick_ = -1;  // of the last video chunk, or -1 before the first
  std::set<std::string> reported_;
};

Sink::Sink(int descriptor, const SinkSettings& settings) : writer_(std::make_unique<Writer>(descriptor, settings)) {}
Sink::Sink(Sink&&) noexcept = default;
Sink& Sink::operator=(Sink&&) noexcept = default;
Sink::~Sink() = default;

void Sink::describe(const VideoDescription& video) { writer_->describe(video); }
void Sink::write(const PictureView& picture, FrameTime time, const FrameExtras& extras, bool repeat) {
  writer_->write(picture, time, extras, repeat);
}
void Sink::write(const TrackPacket& packet) { writer_->write(packet); }
void Sink::finish() { writer_->finish(); }
const std::vector<std::string>& Sink::losses() const { return writer_->losses; }

std::vector<std::string> Sink::notes() const {
  std::vector<std::string> notes = writer_->notes;
  const std::string& original = writer_->video.format.layout.name;
  const std::string_view stored = av_get_pix_fmt_name(writer_->coding.pixelFormat);
  if (original != stored) notes.push_back(fmt::format("{} repacked as {}", original, stored));
  return notes;
}

}  // namespace rdv
