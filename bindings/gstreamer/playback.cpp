#include "bindings/gstreamer/playback.h"

#include <algorithm>
#include <utility>

#include "bindings/gstreamer/failures.h"
#include "bindings/gstreamer/tags.h"
#include "core/time_base.h"
#include "core/track/side_data_names.h"
#include "core/track/track_info.h"

namespace rdv::gst {
namespace {

// While one frame shows, the tracks go on in steps of this length.
constexpr Nanoseconds kStep = 200 * kOneMillisecond;

Error noFrames() { return {ErrorKind::kDamaged, "the file has no whole frame"}; }

Error toError(const Loss& loss) { return Error(loss.kind, loss.cause).atFrame(loss.firstFrame); }

GstStreamFlags flagsOf(const Track& track) {
  const bool isDefault = parameterOf(track, parameter::kDisposition).find("default") != std::string::npos;
  return static_cast<GstStreamFlags>((isDefault ? GST_STREAM_FLAG_SELECT : 0) |
                                     (track.kind == TrackKind::kSubtitle ? GST_STREAM_FLAG_SPARSE : 0));
}

}  // namespace

Playback::Playback(GstElement* element, Input& input, const PadFactory& makePad, const std::atomic<bool>& cancelled)
    : element_(element),
      input_(input),
      cancelled_(cancelled),
      decoder_(input, Tolerance::kSalvage, {.runtime = pool_.runtime(), .skipsDamage = true}) {
  if (input.size()) {
    const FileSummary& summary = decoder_.demuxer().summary();
    if (summary.index.keys.empty()) throw summary.damage.value_or(noFrames());
    timeline_ = std::make_unique<Timeline>(input, summary.index);
  }
  makeOutputs(makePad, findOrigin());
}

Nanoseconds Playback::findOrigin() {
  if (timeline_) return timeline_->origin();
  Demuxer demuxer(input_, Tolerance::kSalvage);
  const std::optional<CodedFrame> first = demuxer.skipTo(0);
  const std::vector<Loss>& losses = demuxer.reader().losses();
  if (!first) throw losses.empty() ? noFrames() : toError(losses.front());
  return toNanoseconds(first->frame.time.pts, first->frame.video->timeBase);
}

void Playback::makeOutputs(const PadFactory& makePad, Nanoseconds origin) {
  const Reader& reader = decoder_.demuxer().reader();
  const Metadata& metadata = reader.metadata();
  video_ = std::make_unique<VideoOutput>(makePad("video", 0, GST_STREAM_FLAG_SELECT), flows_.get(), reader.video(),
                                         metadata.videoTags);
  outputs_.push_back(video_.get());

  std::vector<size_t> played;
  size_t sounds = 0;
  size_t subtitles = 0;
  for (size_t number = 0; number < metadata.tracks.size(); ++number) {
    const Track& track = metadata.tracks[number];
    // None of these is a stream to play.
    if (track.kind == TrackKind::kAttachment || isTimecode(track) || isInputTrack(track)) continue;
    TrackCaps caps = toTrackCaps(track);
    if (!caps.caps) {
      postWarning(element_, GST_STREAM_ERROR_CODEC_NOT_FOUND,
                  trackName(track, number) + " cannot be given to GStreamer, and is skipped");
      continue;
    }
    const bool isSound = track.kind == TrackKind::kAudio;
    auto pad = makePad(isSound ? "audio_%u" : "subtitle_%u", isSound ? sounds++ : subtitles++, flagsOf(track));
    tracks_.push_back(std::make_unique<TrackOutput>(std::move(pad), flows_.get(), track, number, std::move(caps)));
    outputs_.push_back(tracks_.back().get());
    played.push_back(number);
  }
  lookahead_.emplace(input_, played, origin);

  const Owned<GstTagList> tags = toTagList(metadata.tags);
  gst_tag_list_add(tags.get(), GST_TAG_MERGE_REPLACE, GST_TAG_CONTAINER_FORMAT, "rdv", nullptr);
  gst_tag_list_set_scope(tags.get(), GST_TAG_SCOPE_GLOBAL);
  std::vector<Chapter> chapters = metadata.chapters;
  if (timeline_) addMarkChapters(timeline_->index().marks, timeline_->index().end(), chapters);
  const Owned<GstToc> toc = toToc(chapters, origin);
  for (Output* output : outputs_) {
    output->sendAfterSegment(gst_event_new_tag(gst_tag_list_ref(tags.get())));
    if (toc) output->sendAfterSegment(gst_event_new_toc(toc.get(), FALSE));
  }
}

void Playback::play(const Plan& plan) {
  plan_ = plan;
  stop_ = static_cast<Nanoseconds>(std::min<guint64>(plan.segment.stop, TimeSpan::kLatest));
  position_ = static_cast<Nanoseconds>(std::min<guint64>(plan.segment.position, TimeSpan::kLatest));
  nextFrame_ = plan.firstFrame;
  video_->heldFrames().restart(plan.firstFrame);
  gst_flow_combiner_reset(flows_.get());
  for (Output* output : outputs_) output->start(plan.segment, plan.seqnum);
  plan.segment.rate > 0 ? playForwards() : playBackwards();
}

void Playback::playForwards() {
  const bool wasFresh = std::exchange(fresh_, false);
  if (timeline_) lookahead_->seek(timeline_->index(), plan_.firstFrame, position_);
  advanceTracks(position_);
  if (plan_.firstFrame < std::min(plan_.endFrame, timeline_ ? timeline_->index().frames : INT64_MAX)) {
    // A reader that has not sought also checks the file's totals at its end.
    if (!wasFresh || plan_.firstFrame > 0)
      decoder_.seek(timeline_->index().keyForFrame(plan_.firstFrame), plan_.firstFrame);
    decodeRange(plan_.firstFrame, plan_.endFrame - 1);
    if (!sentFrame_ && plan_.seqnum == GST_SEQNUM_INVALID) throw noFrames();
  }
  playTracksAlone(position_, stop_);
}

// The decoder's checkpoints make each step back cheap. Sound is not played backwards.
void Playback::playBackwards() {
  fresh_ = false;
  for (const auto& track : tracks_) track->skipSegment();
  const Index& index = timeline_->index();
  for (int64_t frame = std::min(plan_.endFrame, index.frames) - 1; frame >= plan_.firstFrame; --frame) {
    checkCancelled();
    try {
      decoder_.decodeFrames({&frame, 1}, *this);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kDamaged) throw;
    }
    reportLosses();
  }
}

void Playback::decodeRange(int64_t first, int64_t last) {
  bool reachedLast = false;
  const StreamDecoder::FrameFilter wanted = [&](const Frame& frame) {
    reachedLast = frame.number >= last;
    return frame.number >= first && frame.number <= last;
  };
  for (bool more = true; more && !reachedLast;) {
    checkCancelled();
    more = decoder_.decodeBatch(last, wanted, *this);
    reportLosses();
  }
}

void Playback::take(const Frame& frame) {
  checkCancelled();
  reportLosses();  // A paused sink holds the frame, and with it the rest of the batch.
  const std::span<const uint64_t> tileDigests = decoder_.batchDecoder().tileDigests();
  if (plan_.segment.rate < 0) {
    const Nanoseconds end = position_;
    position_ = std::clamp(frame.start, std::min(static_cast<Nanoseconds>(plan_.segment.start), end), end);
    nextFrame_ = frame.number;
    return video_->push(frame, tileDigests, position_, end);
  }
  // A frame shows until the next one starts, whatever its own duration says. Times never go back, and the first frame
  // of a segment begins with it.
  const Nanoseconds start = std::clamp<Nanoseconds>(frame.start, position_, stop_);
  const Nanoseconds end = std::clamp(lookahead_->startAfter(frame.number).value_or(frame.end()), start, stop_);
  advanceTracks(start);
  position_ = end;
  nextFrame_ = frame.number + 1;
  sentFrame_ = true;
  video_->push(frame, tileDigests, start, end);
  playTracksAlone(start, end);
}

void Playback::advanceTracks(Nanoseconds now) {
  for (const auto& track : tracks_) track->advance(*lookahead_, now);
  input_.release(std::min(lookahead_->position(), decoder_.demuxer().reader().position()));
}

void Playback::playTracksAlone(Nanoseconds start, Nanoseconds end) {
  for (Nanoseconds now = start; const std::optional<Nanoseconds> pending = lookahead_->earliestPending();) {
    now = std::max(now + kStep, *pending - kStep);
    if (now >= end) break;
    checkCancelled();
    video_->hold(now, std::min(now + kStep, end));
    advanceTracks(now);
  }
}

void Playback::reportLosses() {
  const auto report = [&](const std::vector<Loss>& losses, size_t& reported) {
    for (; reported < losses.size(); ++reported) {
      postWarning(element_, GST_STREAM_ERROR_DECODE, toError(losses[reported]).what());
    }
  };
  report(decoder_.demuxer().reader().losses(), reportedReadLosses_);
  report(decoder_.batchDecoder().losses(), reportedDecodeLosses_);
}

void Playback::checkCancelled() const {
  if (cancelled_) throw FlowStopped(GST_FLOW_FLUSHING);
}

}  // namespace rdv::gst
