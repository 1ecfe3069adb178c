#include "stream/events/event_packer.h"

#include <algorithm>
#include <utility>

namespace rdv {
namespace {

constexpr Nanoseconds kPacketLength = 200 * kOneMillisecond;

Nanoseconds toWholeMilliseconds(Nanoseconds time) { return time / kOneMillisecond * kOneMillisecond; }

}  // namespace

Track EventPacker::describe(std::string_view codec) {
  return {.kind = TrackKind::kData, .codec = std::string(codec), .timeBase = kMillisecondTimeBase};
}

void EventPacker::add(Event event) {
  advance(event.time);
  event.time = std::max(toWholeMilliseconds(event.time), reached_);
  const bool isHeld = std::ranges::count(held_, event.code, &Event::code) > 0;
  if (event.type == EventType::kKeyDown && isHeld) event.type = EventType::kKeyRepeat;
  if (!updateHeld(held_, event)) return;
  reached_ = event.time;
  if (!open_) open_ = EventPacket{{event.time, event.time + kPacketLength}};
  open_->events.push_back(std::move(event));
}

void EventPacker::advance(Nanoseconds time) {
  while (open_ && open_->span.end <= time) emit(open_->span.end);
}

void EventPacker::close(Nanoseconds time) {
  advance(time);
  held_.clear();
  if (open_) emit(std::max(toWholeMilliseconds(time), reached_ + kOneMillisecond));
}

void EventPacker::emit(Nanoseconds end) {
  reached_ = open_->span.end = end;
  callback_(toTrackPacket(*std::exchange(open_, std::nullopt), track_, kMillisecondTimeBase));
  if (!held_.empty()) open_ = {{end, end + kPacketLength}, held_};
}

}  // namespace rdv
