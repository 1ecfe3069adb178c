#include "media/source.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "media/clock_restarts.h"
#include "media/demuxer.h"
#include "media/frame_clock.h"
#include "media/source_frame.h"
#include "media/tracks.h"
#include "media/video_decoder.h"

namespace rdv {

class Source::Reader {
 public:
  Reader(const std::string& name, const SourceOptions& options)
      : path(name),
        demuxer(name, options, errors, warnings),
        decoder(demuxer.video(), options.threads, errors, warnings) {
    readMetadata(options);
    while (!first && !ended_) advance();
    if (first) return;
    demuxer.checkReads();
    const std::optional<std::string> damage = errors.first();
    throw Error(Fault::kFailed, damage ? "no video frame can be decoded: " + *damage : "it has no video frame");
  }

  std::optional<SourceItem> next() {
    if (std::exchange(handedOut_, false)) ready_.pop_front();
    while (ready_.empty() && !ended_) advance();
    handedOut_ = !ready_.empty();
    if (handedOut_) return std::move(ready_.front());
    demuxer.checkReads();
    if (damage_) throw Error(Fault::kDamaged, "the input is damaged: " + demuxer.locateDamage(*damage_));
    return std::nullopt;
  }

  std::string path;
  std::vector<std::string> warnings;
  av::ErrorWatch errors;
  Demuxer demuxer;
  VideoDecoder decoder;
  Metadata metadata;
  std::shared_ptr<const FrameShape> first;
  int64_t firstPts = 0;

 private:
  void readMetadata(const SourceOptions& options) {
    const AVFormatContext& container = demuxer.container();
    metadata.tags = av::tagsOf(container.metadata);
    metadata.videoTags = av::tagsOf(demuxer.video().metadata);
    if (av::isCropped(demuxer.video()))
      warnings.emplace_back("the mark of edges to crop is not kept, so they will show");
    if (container.start_time_realtime > 0) metadata.wallClock = container.start_time_realtime;
    for (const AVChapter* chapter : std::span(container.chapters, container.nb_chapters)) {
      metadata.chapters.push_back(
          {av::fromAv(chapter->time_base), chapter->start, chapter->end, av::tagsOf(chapter->metadata)});
    }
    for (AVStream* stream : std::span(container.streams, container.nb_streams)) {
      if (stream == &demuxer.video()) continue;
      const AVMediaType type = stream->codecpar->codec_type;
      if ((type == AVMEDIA_TYPE_AUDIO && !options.audio) || (type == AVMEDIA_TYPE_SUBTITLE && !options.subtitles)) {
        stream->discard = AVDISCARD_ALL;
      } else if ((type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE) &&
                 stream->codecpar->codec_id != AV_CODEC_ID_NONE) {
        tracks_[stream->index] = static_cast<uint32_t>(metadata.tracks.size());
        metadata.tracks.push_back(trackOf(*stream));
      } else {
        leaveOut(*stream);
      }
    }
  }

  void leaveOut(AVStream& stream) {
    if (std::exchange(stream.discard, AVDISCARD_ALL) == AVDISCARD_ALL) return;
    const char* type = av_get_media_type_string(stream.codecpar->codec_type);
    warnings.push_back(fmt::format("stream {} ({}, {}) is not kept", stream.index, type != nullptr ? type : "unknown",
                                   avcodec_get_name(stream.codecpar->codec_id)));
  }

  void advance() {
    damage_ = errors.first();
    if (!demuxer.read(*packet_)) return finish();
    const int stream = packet_->stream_index;
    if (stream == demuxer.video().index) {
      restarts_.apply(*packet_, demuxer.video());
      decode(packet_.get());
    } else if (const auto track = tracks_.find(stream); track != tracks_.end()) {
      restarts_.apply(*packet_, *demuxer.container().streams[stream]);
      ready_.emplace_back(trackPacketOf(*packet_, track->second));
    } else {
      leaveOut(*demuxer.container().streams[stream]);
    }
  }

  void decode(const AVPacket* packet) {
    decoder.decode(packet, [this](av::Owned<AVFrame> frame) { addFrame(std::move(frame)); });
  }

  // Of all that a frame may carry beside its pixels, these change what a viewer sees.
  void noteSideData(const AVFrame& frame) {
    constexpr auto kLost = std::to_array<std::pair<AVFrameSideDataType, std::string_view>>({
        {AV_FRAME_DATA_ICC_PROFILE, "ICC profile"},
        {AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, "HDR metadata"},
        {AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, "HDR metadata"},
        {AV_FRAME_DATA_A53_CC, "closed captioning"},
    });
    for (const auto& [type, name] : kLost) {
      if (av_frame_get_side_data(&frame, type) != nullptr && lostSideData_.insert(name).second) {
        warnings.push_back(fmt::format("the video's {} is not kept", name));
      }
    }
  }

  void addFrame(av::Owned<AVFrame> frame) {
    noteSideData(*frame);
    shape_ = shapeOf(demuxer.container(), demuxer.video(), *frame, shape_);
    if (!clock_) clock_.emplace(shape_->description.timeBase, shape_->description.frameRate);
    const int64_t pts = frame->best_effort_timestamp;
    const FrameTime time =
        clock_->next(pts == AV_NOPTS_VALUE ? std::nullopt : std::optional(pts), av::durationOf(*frame));
    if (!first) {
      first = shape_;
      firstPts = time.pts;
    }
    if (waiting_) release(time.pts);
    waiting_ = std::make_shared<SourceFrame::State>(SourceFrame::State{std::move(frame), shape_, time});
    if (time.duration > 0 && !statedEnd_) release(std::nullopt);
  }

  void release(std::optional<int64_t> nextPts) {
    FrameTime& time = waiting_->time;
    if (time.duration == 0) time.duration = nextPts >= time.pts ? *nextPts - time.pts : clock_->usualDuration();
    ready_.emplace_back(SourceFrame(std::exchange(waiting_, nullptr)));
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
      if (whole && statedEnd_ > time.pts + time.duration + 1) time.duration = av_sat_sub64(*statedEnd_, time.pts);
      release(std::nullopt);
    }
    if (restarts_.any())
      warnings.emplace_back("its clock starts again midway, so the times from there on were moved forward");
  }

  av::Owned<AVPacket> packet_ = av::own(av_packet_alloc());
  std::map<int, uint32_t> tracks_;  // by stream
  std::shared_ptr<const FrameShape> shape_;
  std::optional<int64_t> statedEnd_ = demuxer.statedEnd();
  ClockRestarts restarts_;
  std::optional<FrameClock> clock_;
  std::set<std::string_view> lostSideData_;
  std::shared_ptr<SourceFrame::State> waiting_;  // for the next frame, to learn its duration
  std::deque<SourceItem> ready_;
  bool handedOut_ = false;  // the first of them has been moved from
  std::optional<std::string> damage_;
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
const Metadata& Source::metadata() const { return reader_->metadata; }
SourceHints Source::hints() const { return reader_->demuxer.hints(); }
std::string Source::codecName() const { return avcodec_get_name(reader_->demuxer.video().codecpar->codec_id); }
bool Source::lossy() const { return reader_->decoder.lossy(); }
std::vector<std::string> Source::takeWarnings() { return std::exchange(reader_->warnings, {}); }

std::optional<SourceItem> Source::next() {
  try {
    return reader_->next();
  } catch (Error& error) {
    error.inFile(inputName(reader_->path));
    throw;
  }
}

}  // namespace rdv
