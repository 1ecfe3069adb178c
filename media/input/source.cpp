#include "media/input/source.h"

#include <deque>
#include <utility>

#include "core/error.h"
#include "media/input/clock_restarts.h"
#include "media/input/demux/demuxer.h"
#include "media/input/frame_clock.h"
#include "media/input/frame_describer.h"
#include "media/input/source_streams.h"
#include "media/input/video_decoder.h"
#include "media/tracks/packet_spool.h"
#include "media/tracks/track_info.h"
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
    while (!first && !ended_) advance();
    if (first) return;
    demuxer.checkReads();
    const std::optional<std::string> damage = errors.first();
    throw Error(ErrorKind::kFailed, damage ? "no video frame can be decoded: " + *damage : "it has no video frame");
  }

  // A decoder holds frames back, for minutes if the screen was idle. Packets wait for them, to stay in order of time.
  std::optional<SourceItem> next() {
    while (frames_.empty() && !ended_ && !(live_ && started_ && !packets_.empty())) advance();
    if (!frames_.empty() && (!started_ || packets_.empty() || comesFirst(frames_.front(), packets_.front()))) {
      started_ = true;
      SourceItem item = std::move(frames_.front());
      frames_.pop_front();
      return item;
    }
    if (!packets_.empty()) return packets_.pop();
    demuxer.checkReads();
    if (damage_) throw Error(ErrorKind::kDamaged, "the input is damaged: " + demuxer.locateDamage(*damage_));
    return std::nullopt;
  }

  std::string path;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  av::ErrorWatch errors;
  Demuxer demuxer;
  VideoDecoder decoder;
  SourceStreams streams;
  std::shared_ptr<const FrameShape> first;
  int64_t firstPts = 0;

 private:
  [[nodiscard]] bool comesFirst(const SourceFrame& frame, const TrackPacket& packet) const {
    return toNanoseconds(frame.time().pts, frame.description().timeBase) <= timeOf(packet, streams.timeBaseOf(packet));
  }

  void advance() {
    damage_ = errors.first();
    if (!demuxer.read(*packet_)) return finish();
    const AVStream& stream = *demuxer.container().streams[packet_->stream_index];
    if (stream.discard != AVDISCARD_ALL && !av::isCoverArt(stream)) restarts_.apply(*packet_, stream);
    if (&stream == &demuxer.video()) {
      describer_.notePacket(*packet_);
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
    if (!clock_) clock_.emplace(state->shape->description.timeBase, state->shape->description.frameRate);
    const int64_t pts = state->frame->best_effort_timestamp;
    state->time =
        clock_->next(pts == AV_NOPTS_VALUE ? std::nullopt : std::optional(pts), av::durationOf(*state->frame));
    if (!first) {
      first = state->shape;
      firstPts = state->time.pts;
    }
    if (waiting_) release(state->time.pts);
    waiting_ = state;
    if (state->time.duration > 0 && !statedEnd_) release(std::nullopt);
  }

  void release(std::optional<int64_t> nextPts) {
    FrameTime& time = waiting_->time;
    if (time.duration == 0) time.duration = nextPts >= time.pts ? *nextPts - time.pts : clock_->usualDuration();
    frames_.emplace_back(std::exchange(waiting_, nullptr));
  }

  void finish() {
    ended_ = true;
    decode(nullptr);
    // To a demuxer, an interruption looks like a file that was cut.
    if (!demuxer.interrupted()) damage_ = errors.first();
    if (waiting_) {
      FrameTime& time = waiting_->time;
      const bool whole = !damage_ && !demuxer.interrupted();
      statedEnd_ = demuxer.statedEnd();
      // One tick more is only rounding.
      const int64_t stated = av_sat_sub64(statedEnd_.value_or(time.pts), time.pts);
      if (whole && stated > 0 && std::abs(stated - time.duration) > 1) time.duration = stated;
      release(std::nullopt);
    }
    if (restarts_.any())
      notes.emplace_back("its clock starts again midway, so the times from there on were moved forward");
  }

  bool live_;
  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  FrameDescriber describer_;
  std::optional<int64_t> statedEnd_ = demuxer.statedEnd();
  ClockRestarts restarts_;
  std::optional<FrameClock> clock_;
  std::shared_ptr<SourceFrame::State> waiting_;  // for the next frame, to learn its duration
  std::deque<SourceFrame> frames_;
  PacketSpool packets_;
  std::optional<std::string> damage_;
  bool started_ = false;  // a frame has been given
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

const VideoDescription& Source::firstDescription() const { return reader_->first->description; }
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
