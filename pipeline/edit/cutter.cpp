#include "pipeline/edit/cutter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/advice.h"
#include "core/marks.h"
#include "core/track/side_data_names.h"
#include "media/input/frame_clock.h"
#include "media/tracks/timecode.h"

namespace rdv {
namespace {

// Reading goes on for this long after the part, to find track packets that are stored later than their pictures.
constexpr Nanoseconds kMaxTrackLag = 5 * kOneSecond;
// This is more than any lossy audio decoder needs to converge, so earlier packets can usually be dropped.
constexpr Nanoseconds kMaxPreRoll = 3 * kOneSecond;
// A key is pressed before its effect shows, so the keys from this long before a mask are removed too.
constexpr Nanoseconds kMaxKeyLead = kOneSecond;

bool isCoverArt(const Track& track) {
  const std::string* type = findValue(track.tags, "mimetype");
  const bool isImage = (type != nullptr && type->starts_with("image/")) ||
                       parameterOf(track, parameter::kDisposition).find("attached_pic") != std::string::npos;
  return track.kind == TrackKind::kAttachment && isImage;
}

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
      storedTimes_(options.storedTimes && typed_.gaps.empty()),
      picture_(options.picture),
      edit_(std::make_shared<TrackEdit>(TrackEdit{.erases = typed_.erases, .hasGaps = !typed_.gaps.empty()})),
      metadata_(std::move(metadata)),
      spanKnown_(selection_.frames.empty()) {
  if (options.shownRate && selection_.contiguous() && !edit_->hasGaps && picture_.masks.empty())
    tickFilter_.emplace(*options.shownRate);
  if (!options.tracks.others || !selection_.contiguous()) metadata_.chapters.clear();
  if (picture_.crop) {
    eraseValue(metadata_.videoSideData, side_data::kCropping);
    edit_->pointerShiftX = -picture_.crop->x;
    edit_->pointerShiftY = -picture_.crop->y;
  }
  const std::vector<bool> chosen = options.tracks.choose(metadata_.tracks);
  for (Track& track : std::exchange(metadata_.tracks, {})) {
    routes_.emplace_back();
    if (chosen[routes_.size() - 1] && addTrack(track, routes_.size() - 1)) metadata_.tracks.push_back(std::move(track));
  }
}

bool Cutter::addTrack(Track& track, size_t index) {
  const std::string name = trackName(track, index);
  const auto leaveOut = [&](const char* reason) {
    warnings_.push_back(name + " is left out" + reason);
    return false;
  };
  if (!picture_.empty() && (track.kind == TrackKind::kVideo || isCoverArt(track)))
    return leaveOut(", since it may show what is masked or cropped away");
  if (edit_->erases && isCoverArt(track)) return leaveOut(", since it may show what is cut");
  if (track.kind == TrackKind::kAttachment) return true;
  if (!selection_.contiguous()) return leaveOut(" of a list of frames; one range keeps it");
  CutTrack kept{static_cast<uint32_t>(metadata_.tracks.size()), track.timeBase};
  if (isCut() || (!picture_.empty() && isInputTrack(track))) {
    const std::string codec = track.codec;
    kept.cutter = makeTrackEditor(track, edit_);
    if (!kept.cutter) return leaveOut(", since it cannot be encoded again without the pictures that are cut");
    if (track.codec != codec && (edit_->erases || track.kind == TrackKind::kVideo))
      notes_.push_back(
          fmt::format("{} is converted to {}, so that nothing of what is cut stays in it", name, track.codec));
  }
  if (isKeysTrack(track) && !picture_.masks.empty())
    notes_.emplace_back("the keys from the time of a mask are left out, since they may spell what it hides");
  routes_.back() = tracks_.size();
  tracks_.push_back(std::move(kept));
  return true;
}

void Cutter::setOrigin(int64_t pts, const VideoDescription& video) {
  if (origin_) return;
  origin_ = toNanoseconds(pts, video.timeBase);
  frameRate_ = reciprocal(framePeriod(video.frameRate));
  span_ = selectedSpan(typed_, *origin_, video.timeBase);
  edit_->gaps = selectedGaps(typed_, *origin_, video.timeBase);
  clipper_ = FrameClipper(span_, edit_->gaps, *origin_);
  std::vector<TimeSpan> masked;
  masked.reserve(picture_.masks.size());
  for (const Mask& mask : picture_.masks) {
    masked.push_back({*origin_ + std::max<Nanoseconds>(mask.span.begin, 0) - kMaxKeyLead,
                      *origin_ + std::min(mask.span.end, TimeSpan::kLatest / 2)});
  }
  edit_->keyGaps = Gaps(std::move(masked));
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
  closeGaps(metadata_.chapters, edit_->gaps);
  if (span_.begin <= *origin_) return;
  timecodeFrames_ = rescaleDown(span_.begin - *origin_ + kOneMillisecond, kNanosecondTimeBase, reciprocal(frameRate_));
  advanceTimecodes(metadata_, frameRate_, timecodeFrames_);
}

Nanoseconds Cutter::sinceOrigin(int64_t pts, Rational timeBase) const {
  return toNanoseconds(pts, timeBase) - origin_.value_or(0);
}

bool Cutter::needsNext(const Frame& frame) const {
  return selection_.needsEnd(frame.start) || edit_->hasGaps || !picture_.masks.empty() ||
         (isCut() && !storedTimes_ && (selection_.to || selection_.isPast(frame.number + 1, frame.start)));
}

bool Cutter::selectFrame(Frame& frame, std::optional<Nanoseconds> next) {
  // A frame whose timestamp goes backwards counts as starting with the one before it, so that a part has no holes.
  const Nanoseconds start = std::max(frame.start, horizon_);
  horizon_ = std::max(start, next.value_or(start));
  end_ = next ? horizon_ : std::max(frame.end(), start + 1);
  frames_ = frame.number + 1;
  if (!selection_.wants(frame.number, start, end_)) return false;
  if (!edit_->gaps.keeps({*origin_ + start, *origin_ + end_})) return false;
  assignMasks(frame, {start, end_});
  if (!begun_ && frame.number > 0) span_.begin = std::max(span_.begin, *origin_ + start);
  if (isCut() && !storedTimes_) fit(frame, start, next);
  begun_ = true;
  return true;
}

void Cutter::assignMasks(Frame& frame, TimeSpan shown) {
  std::vector<Region> regions;
  for (const auto& [region, span] : picture_.masks) {
    const Nanoseconds begin = span.begin + kTypedTimeSlack;
    const bool begun = shown.end > begin || shown.begin >= span.begin - kTypedTimeSlack;
    if (begun && shown.begin < span.end - kTypedTimeSlack) regions.push_back(region);
  }
  if (regions.empty()) {
    masks_.reset();
  } else if (!masks_ || *masks_ != regions) {
    masks_ = std::make_shared<std::vector<Region>>(std::move(regions));
  }
  frame.masks = masks_;
}

bool Cutter::needsPixels(const Frame& frame, std::optional<Nanoseconds> next) {
  if (next && selection_.isPast(frame.number + 1, *next)) next.reset();
  return !tickFilter_ || tickFilter_->needs(frame, next);
}

void Cutter::fit(Frame& frame, Nanoseconds start, std::optional<Nanoseconds> next) {
  clipper_.refine(frame);
  if (!begun_ && selection_.from > start) {
    if (edit_->erases && *origin_ + start < span_.begin - kTypedTimeSlack) removeMarks(frame.extras);
    clipper_.startAt(frame, span_.begin, next ? std::optional(*origin_ + *next) : std::nullopt);
  }
  if (next && selection_.isPast(frame.number + 1, *next)) {
    if (*next > frame.start) FrameClipper::endAt(frame, std::min(span_.end, *origin_ + *next));
  } else if (*origin_ + frame.end() > span_.end) {
    FrameClipper::endAt(frame, span_.end);
  }
  if (!edit_->hasGaps) return;
  clipper_.closeGaps(frame, edit_->gaps, next ? std::optional(std::min(span_.end, *origin_ + *next)) : std::nullopt);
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
