// Source reads packets from the SourceDemuxer one at a time. ClockRestartCorrector first moves their timestamps if need
// be. A video packet then goes through the VideoDecoder, and each frame that comes out gets its description from
// FrameDescriber and its time from FrameClock. SourceStreams turns any other packet into a packet of a track. Frames
// and packets wait in two queues, which `next` merges by time.
//
// Damage does not stop the reading. Every stage reports it to one ErrorWatch, and the first report is thrown after the
// last frame.

#include "media/input/source.h"

#include <deque>
#include <utility>

#include "core/error.h"
#include "core/track/track_info.h"
#include "media/input/clock_restarts.h"
#include "media/input/demux/source_demuxer.h"
#include "media/input/frame_clock.h"
#include "media/input/frame_describer.h"
#include "media/input/source_streams.h"
#include "media/input/video_decoder.h"
#include "media/tracks/packet_spool.h"
#include "platform/text.h"

namespace rdv {

class Source::Reader {
 public:
  Reader(const std::string& name, const SourceOptions& options)
      : path(name),
        demuxer(name, options, errors, warnings),
        decoder(demuxer.video(), options.threads, errors),
        streams(demuxer, options),
        live_(options.live),
        describer_(demuxer.container(), demuxer.video(), streams.metadata.videoSideData) {
    while (!firstFormat && !ended_) advance();
    if (firstFormat) return;
    demuxer.throwIfReadFailed();
    const std::optional<std::string> damage = errors.first();
    throw Error(ErrorKind::kFailed, damage ? "no video frame can be decoded: " + *damage : "it has no video frame");
  }

  // A decoder delays frames, by minutes of the recording if the screen was idle. Packets wait for those frames, so that
  // the items stay in order of time.
  std::optional<SourceItem> next() {
    while (frames_.empty() && !ended_ && !(live_ && returnedFrame_ && !packets_.empty())) advance();
    if (!frames_.empty() && (!returnedFrame_ || packets_.empty() || comesFirst(frames_.front(), packets_.front()))) {
      returnedFrame_ = true;
      SourceItem item = std::move(frames_.front());
      frames_.pop_front();
      return item;
    }
    if (!packets_.empty()) return packets_.pop();
    demuxer.throwIfReadFailed();
    if (damage_) throw Error(ErrorKind::kDamaged, "the input is damaged: " + demuxer.prefixDamagedImage(*damage_));
    return std::nullopt;
  }

  std::string path;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  av::ErrorWatch errors;
  SourceDemuxer demuxer;
  VideoDecoder decoder;
  SourceStreams streams;
  std::shared_ptr<const FrameFormat> firstFormat;
  int64_t firstPts = 0;

 private:
  [[nodiscard]] bool comesFirst(const SourceFrame& frame, const TrackPacket& packet) const {
    return toNanoseconds(frame.time().pts, frame.description().timeBase) <= timeOf(packet, streams.timeBaseOf(packet));
  }

  // Reads one packet, and queues whatever results from it.
  void advance() {
    damage_ = errors.first();
    if (!demuxer.read(*packet_)) return finish();
    const AVStream& stream = *demuxer.container().streams[packet_->stream_index];
    if (stream.discard != AVDISCARD_ALL && !av::isCoverArt(stream)) restarts_.apply(*packet_, stream);
    if (&stream == &demuxer.video()) {
      describer_.rememberPacketSideData(*packet_);
      decode(packet_.get());
    } else if (std::optional<TrackPacket> packet = streams.convert(*packet_)) {
      packets_.push(std::move(*packet));
    }
  }

  void decode(const AVPacket* packet) {
    decoder.decode(packet, [this](av::Owned<AVFrame> frame) { addFrame(std::move(frame)); });
  }

  void addFrame(av::Owned<AVFrame> frame) {
    const auto state = std::make_shared<SourceFrame::State>(SourceFrame::State{std::move(frame)});
    describer_.describe(*state);
    if (!clock_) clock_.emplace(state->frameFormat->description.timeBase, state->frameFormat->description.frameRate);
    const int64_t pts = state->frame->best_effort_timestamp;
    state->time =
        clock_->next(pts == AV_NOPTS_VALUE ? std::nullopt : std::optional(pts), av::durationOf(*state->frame));
    if (!firstFormat) {
      firstFormat = state->frameFormat;
      firstPts = state->time.pts;
    }
    // A frame is held until the next one if its duration is unknown, or if it may be the last and the container states
    // an end.
    if (heldFrame_) releaseHeldFrame(state->time.pts);
    heldFrame_ = state;
    if (state->time.duration > 0 && !statedEnd_) releaseHeldFrame(std::nullopt);
  }

  // Queues the held frame. If it has no duration, it lasts until `nextPts`, unless that is missing or earlier.
  void releaseHeldFrame(std::optional<int64_t> nextPts) {
    FrameTime& time = heldFrame_->time;
    if (time.duration == 0) time.duration = nextPts >= time.pts ? *nextPts - time.pts : clock_->fallbackDuration();
    frames_.emplace_back(std::exchange(heldFrame_, nullptr));
  }

  // Drains the decoder, and makes the last frame last until the end that the container states.
  void finish() {
    ended_ = true;
    decode(nullptr);
    // To a demuxer an interruption looks like a truncated file, so errors after one do not count.
    if (!demuxer.interrupted()) damage_ = errors.first();
    if (heldFrame_) {
      FrameTime& time = heldFrame_->time;
      const bool complete = !damage_ && !demuxer.interrupted();
      statedEnd_ = demuxer.statedEnd();
      // A difference of one tick is only rounding.
      const int64_t stated = av_sat_sub64(statedEnd_.value_or(time.pts), time.pts);
      if (complete && stated > 0 && std::abs(stated - time.duration) > 1) time.duration = stated;
      releaseHeldFrame(std::nullopt);
    }
    if (restarts_.hasRestarted())
      notes.emplace_back("its clock starts again midway, so the times from there on were moved forward");
  }

  bool live_;
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  FrameDescriber describer_;
  std::optional<int64_t> statedEnd_ = demuxer.statedEnd();
  ClockRestartCorrector restarts_;
  std::optional<FrameClock> clock_;
  std::shared_ptr<SourceFrame::State> heldFrame_;  // waits until its duration is known
  std::deque<SourceFrame> frames_;
  PacketSpool packets_;
  std::optional<std::string> damage_;
  bool returnedFrame_ = false;  // no packet may be returned before the first frame
  bool ended_ = false;
};

Source::Source(const std::string& path, const SourceOptions& options) {
  try {
    reader_ = std::make_unique<Reader>(path, options);
  } catch (Error& error) {
    error.inFile(inputName(path));
    throw;
  }
}

Source::Source(Source&&) noexcept = default;
Source& Source::operator=(Source&&) noexcept = default;
Source::~Source() = default;

const VideoDescription& Source::firstDescription() const { return reader_->firstFormat->description; }
int64_t Source::firstPts() const { return reader_->firstPts; }
const Metadata& Source::metadata() const { return reader_->streams.metadata; }
SourceHints Source::hints() const { return reader_->demuxer.hints(); }
std::string Source::codecName() const { return avcodec_get_name(reader_->demuxer.video().codecpar->codec_id); }
bool Source::lossy() const { return reader_->decoder.lossy(); }
std::vector<std::string> Source::takeWarnings() { return std::exchange(reader_->warnings, {}); }
std::vector<std::string> Source::takeNotes() { return std::exchange(reader_->notes, {}); }
const std::vector<std::string>& Source::losses() const { return reader_->streams.losses; }
bool Source::hasAudio() const { return reader_->streams.hasAudio; }

std::optional<SourceItem> Source::next() {
  try {
    return reader_->next();
  } catch (Error& error) {
    error.inFile(inputName(reader_->path));
    throw;
  }
}

}  // namespace rdv
