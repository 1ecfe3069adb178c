#include "pipeline/cutter.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace rdv {
namespace {

constexpr Nanoseconds kEarliest = std::numeric_limits<Nanoseconds>::min();
constexpr Nanoseconds kLatest = std::numeric_limits<Nanoseconds>::max();
// How far behind its picture a track's packet is still looked for.
constexpr Nanoseconds kMaxTrackLag = 5'000'000'000;

}  // namespace

Cutter::Cutter(Selection selection, Tracks tracks, Metadata metadata)
    : selection_(std::move(selection)), metadata_(std::move(metadata)) {
  for (Track& track : std::exchange(metadata_.tracks, {})) {
    const bool asked = tracks == Tracks::kAll || (tracks == Tracks::kNoAudio && track.kind != TrackKind::kAudio);
    newNumbers_.emplace_back();
    if (asked && selection_.contiguous()) {
      newNumbers_.back() = static_cast<uint32_t>(metadata_.tracks.size());
      metadata_.tracks.push_back(std::move(track));
    } else if (asked) {
      warnings_.push_back(fmt::format("the {} track is left out of a list of frames", track.codec));
    }
  }
  reached_.assign(metadata_.tracks.size(), 0);
}

void Cutter::setOrigin(int64_t pts, Rational timeBase) {
  if (!origin_) origin_ = toNanoseconds(pts, timeBase);
}

Nanoseconds Cutter::sinceOrigin(int64_t pts, Rational timeBase) const {
  return toNanoseconds(pts, timeBase) - origin_.value_or(0);
}

bool Cutter::wants(const Frame& frame, std::optional<Nanoseconds> next) {
  // A frame whose time falls shows as soon as it can, so a part has no holes.
  const Nanoseconds start = std::max(frame.start, horizon_);
  horizon_ = std::max(start, next.value_or(start));
  end_ = next ? horizon_ : std::max(frame.end(), start + 1);
  const bool wanted = selection_.wants(frame.number, start, end_);
  if (wanted && !begin_) begin_ = frame.number == 0 ? kEarliest : start;
  frames_ = frame.number + 1;
  return wanted;
}

bool Cutter::passed(const Frame& frame) {
  if (!std::exchange(closed_, true)) horizon_ = frame.start;
  return !begin_ || frame.start - kMaxTrackLag > horizon_ ||
         std::ranges::all_of(reached_, [&](Nanoseconds time) { return time >= horizon_; });
}

void Cutter::offer(TrackPacket packet, const Emit& emit) {
  const std::optional<uint32_t> number = newNumbers_.at(packet.track);
  if (!number) return;
  packet.track = *number;
  if (selection_.whole()) {
    emit(std::move(packet));
    return;
  }
  const Track& track = metadata_.tracks[*number];
  Nanoseconds& start = reached_[*number];
  if (const auto ticks = packet.pts ? packet.pts : packet.dts) start = sinceOrigin(*ticks, track.timeBase);
  // Sound goes to exactly one of two neighbouring parts, so that they join without an echo.
  const Nanoseconds length = track.kind == TrackKind::kAudio ? 0 : toNanoseconds(packet.duration, track.timeBase);
  const Nanoseconds lastMoment = start + std::clamp<Nanoseconds>(length - 1, 0, kLatest - std::max<int64_t>(start, 0));
  waiting_.push_back({std::move(packet), start, lastMoment});
  release(emit);
}

void Cutter::release(const Emit& emit) {
  if (!begin_) {
    if (frames_ > 0) std::erase_if(waiting_, [&](const Waiting& entry) { return entry.lastMoment < horizon_; });
    return;
  }
  const auto due = [&](const Waiting& entry) { return entry.start < horizon_; };
  for (Waiting& entry : waiting_) {
    if (due(entry) && entry.lastMoment >= *begin_) emit(std::move(entry.packet));
  }
  std::erase_if(waiting_, due);
}

void Cutter::finish(const Emit& emit) {
  if (!closed_) horizon_ = selection_.to.value_or(kLatest);
  release(emit);
  if (closed_ || !begin_) return;
  if ((!selection_.frames.empty() && selection_.frames.back().first >= frames_) ||
      (!selection_.at.empty() && selection_.at.back() >= end_)) {
    warnings_.push_back("some of the frames asked for lie after the last one; " + endText());
  }
}

std::string Cutter::endText() const {
  if (closed_ || frames_ == 0) return "";
  return fmt::format("it ends at {:.3f} s, with frame {}", toSeconds(end_, kNanosecond), frames_ - 1);
}

std::vector<std::string> Cutter::takeWarnings() { return std::exchange(warnings_, {}); }

}  // namespace rdv
