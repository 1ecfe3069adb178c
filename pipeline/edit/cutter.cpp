#include "pipeline/edit/cutter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/advice.h"
#include "core/track/side_data_names.h"
#include "media/input/frame_clock.h"
#include "media/tracks/timecode.h"
#include "pipeline/edit/event_cutter.h"

namespace rdv {
namespace {

// Reading goes on for this long after the part, to find track packets that are stored later than their pictures.
constexpr Nanoseconds kMaxTrackLag = 5 * kOneSecond;
// This is more than any lossy audio decoder needs to converge, so earlier packets can usually be dropped.
constexpr Nanoseconds kMaxPreRoll = 3 * kOneSecond;

// Moves the times slightly, so that one which the user has rounded still selects the frame that was meant.
Selection withSlack(Selection selection) {
  if (selection.from > 0) selection.from += kTypedTimeSlack;
  if (selection.to > kTypedTimeSlack) *selection.to -= kTypedTimeSlack;
  for (Nanoseconds& moment : selection.at) moment += kTypedTimeSlack;
  return selection;
}

}  // namespace

Cutter::Cutter(const CutOptions& options, Metadata metadata)
    : typed_(options.selection),
      selection_(withSlack(typed_)),
      storedTimes_(options.storedTimes),
      metadata_(std::move(metadata)),
      spanKnown_(selection_.frames.empty()) {
  if (options.shownRate && selection_.contiguous()) tickFilter_.emplace(*options.shownRate);
  if (!options.tracks.others || !selection_.contiguous()) metadata_.chapters.clear();
  for (Track& track : std::exchange(metadata_.tracks, {})) {
    routes_.emplace_back();
    if (!options.tracks.keeps(track)) continue;
    if (track.kind != TrackKind::kAttachment && !selection_.contiguous()) {
      warnings_.push_back(trackName(track, routes_.size() - 1) +
                          " is left out of a list of frames; one range keeps it");
      continue;
    }
    if (track.kind != TrackKind::kAttachment) {
      routes_.back() = tracks_.size();
      CutTrack& kept = tracks_.emplace_back(CutTrack{static_cast<uint32_t>(metadata_.tracks.size()), track.timeBase});
      if (isCut()) kept.cutter = makeCutterFor(track);
    }
    metadata_.tracks.push_back(std::move(track));
  }
}

void Cutter::setOrigin(int64_t pts, const VideoDescription& video) {
  if (origin_) return;
  origin_ = toNanoseconds(pts, video.timeBase);
  frameRate_ = reciprocal(framePeriod(video.frameRate));
  span_ = selectedSpan(typed_, *origin_, video.timeBase);
  clipper_ = FrameClipper(span_, *origin_);
  if (spanKnown_) describePart();
  if (selection_.from > 0 || selection_.nextNumber(0) > 0 || !selection_.at.empty()) {
    setValue(metadata_.videoParameters, parameter::kPart, "1");
  }
}

bool Cutter::needsSpan() const { return lacksSpan() && (!metadata_.chapters.empty() || hasTimecode(metadata_)); }

void Cutter::setSpan(std::optional<TimeSpan> span) {
  spanKnown_ = span.has_value();
  if (span) {
    span_ = *span;
    describePart();
  } else if (needsSpan()) {
    warnings_.emplace_back(
        "chapters and timecodes are left out, since a pipe does not tell when the chosen frames show" +
        advise(Advice::kCutByTime));
    metadata_.chapters.clear();
    advanceTimecodes(metadata_, {}, 1);  // No timecode is valid without a rate, so this removes them all.
  }
}

void Cutter::describePart() {
  if (!isCut()) return;
  clipChapters(metadata_.chapters, span_);
  if (span_.begin <= *origin_) return;
  timecodeFrames_ = rescaleDown(span_.begin - *origin_ + kOneMillisecond, kNanosecondTimeBase, reciprocal(frameRate_));
  advanceTimecodes(metadata_, frameRate_, timecodeFrames_);
}

Nanoseconds Cutter::sinceOrigin(int64_t pts, Rational timeBase) const {
  return toNanoseconds(pts, timeBase) - origin_.value_or(0);
}

bool Cutter::needsNext(const Frame& frame) const {
  return selection_.needsEnd(frame.start) ||
         (isCut() && !storedTimes_ && (selection_.to || selection_.isPast(frame.number + 1, frame.start)));
}

bool Cutter::selectFrame(Frame& frame, std::optional<Nanoseconds> next) {
  // A frame whose timestamp goes backwards counts as starting with the one before it, so that a part has no holes.
  const Nanoseconds start = std::max(frame.start, horizon_);
  horizon_ = std::max(start, next.value_or(start));
  end_ = next ? horizon_ : std::max(frame.end(), start + 1);
  frames_ = frame.number + 1;
  if (!selection_.wants(frame.number, start, end_)) return false;
  if (!begun_ && frame.number > 0) span_.begin = std::max(span_.begin, *origin_ + start);
  if (isCut() && !storedTimes_) fit(frame, start, next);
  begun_ = true;
  return true;
}

bool Cutter::needsPixels(const Frame& frame, std::optional<Nanoseconds> next) {
  if (next && selection_.isPast(frame.number + 1, *next)) next.reset();
  return !tickFilter_ || tickFilter_->needs(frame, next);
}

void Cutter::fit(Frame& frame, Nanoseconds start, std::optional<Nanoseconds> next) {
  clipper_.refine(frame);
  if (!begun_ && selection_.from > start) {
    clipper_.startAt(frame, span_.begin, next ? std::optional(*origin_ + *next) : std::nullopt);
  }
  if (next && selection_.isPast(frame.number + 1, *next)) {
    if (*next > frame.start) FrameClipper::endAt(frame, std::min(span_.end, *origin_ + *next));
  } else if (*origin_ + frame.end() > span_.end) {
    FrameClipper::endAt(frame, span_.end);
  }
}

void Cutter::skipTo(Nanoseconds start) { horizon_ = std::max(horizon_, start); }

bool Cutter::notePastFrame(const Frame& frame) {
  if (!std::exchange(closed_, true)) span_.end = std::min(span_.end, *origin_ + std::max(frame.start, horizon_));
  return !begun_ || *origin_ + frame.start - kMaxTrackLag > span_.end ||
         std::ranges::all_of(tracks_, [&](const CutTrack& track) { return track.reached >= span_.end; });
}

void Cutter::offer(TrackPacket packet) {
  const std::optional<size_t> route = routes_.at(packet.track);
  if (!route) return;
  CutTrack& track = tracks_[*route];
  // Reordered pictures may show before one that has been seen, but never before its decoding time.
  if (const auto ticks = packet.dts ? packet.dts : packet.pts) track.reached = toNanoseconds(*ticks, track.timeBase);
  const bool early = track.cutter && packet.pts && track.reached < span_.begin - kMaxPreRoll;
  if (!early || track.cutter->needsEarlyPacket(packet)) track.waiting.push(std::move(packet));
}

PacketCallback Cutter::numbered(const CutTrack& track, const PacketCallback& callback) const {
  return [this, &track, &callback](TrackPacket&& packet) {
    packet.track = track.number;
    if (timecodeFrames_ > 0 && isTimecode(metadata_.tracks[track.number])) advanceTimecode(packet, timecodeFrames_);
    callback(std::move(packet));
  };
}

void Cutter::release(const PacketCallback& callback) {
  const bool settled = begun_ && (spanKnown_ || closed_);
  const TimeSpan known = begun_ ? span_ : TimeSpan{TimeSpan::kLatest, TimeSpan::kLatest};
  for (CutTrack& track : tracks_) {
    while (!track.waiting.empty()) {
      const TrackPacket& packet = track.waiting.front();
      const Nanoseconds length = std::max<Nanoseconds>(toNanoseconds(packet.duration, track.timeBase), 1);
      const Nanoseconds end = timeOf(packet, track.timeBase).value_or(TimeSpan::kEarliest) + length;
      // Until a frame has been rejected, the part may yet begin at the start of the input, so even early packets wait.
      const bool decided = (begun_ || horizon_ > 0) && end <= origin_.value_or(0) + horizon_;
      if (track.cutter && !settled && !decided) break;
      const PacketCallback pass = numbered(track, callback);
      track.cutter ? track.cutter->push(track.waiting.pop(), known, pass) : pass(track.waiting.pop());
    }
  }
}

void Cutter::finish(const PacketCallback& callback) {
  spanKnown_ = true;
  release(callback);
  if (!begun_) return;
  for (const CutTrack& track : tracks_) {
    if (track.cutter) track.cutter->finish(span_, numbered(track, callback));
  }
  if (closed_) return;
  if ((!selection_.frames.empty() && selection_.frames.back().first >= frames_) ||
      (!selection_.at.empty() && selection_.at.back() >= end_)) {
    warnings_.push_back("some of the frames asked for lie after the last one; " + endText());
  }
}

std::string Cutter::endText() const {
  if (closed_ || frames_ == 0) return "";
  return fmt::format("it ends at {:.3f} s, with frame {}", toSeconds(end_, kNanosecondTimeBase), frames_ - 1);
}

std::vector<std::string> Cutter::takeWarnings() { return std::exchange(warnings_, {}); }

}  // namespace rdv
