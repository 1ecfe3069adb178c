#include "container/event_packet.h"

#include <algorithm>
#include <utility>

#include "container/format/fields.h"

namespace rdv {
namespace {

using container::FieldReader;
using container::FieldWriter;
using container::require;

constexpr size_t kMaxHeld = 256;
constexpr size_t kMaxEvents = 65536;

// Each place is stored as its difference from the one before in the packet, modulo 2^32.
struct Place {
  uint32_t x = 0;
  uint32_t y = 0;
};

void putEvent(FieldWriter& out, const Event& event, Place& place) {
  out.varint(static_cast<uint64_t>(event.type));
  if (event.isPointer()) {
    const Place before = std::exchange(place, {static_cast<uint32_t>(event.x), static_cast<uint32_t>(event.y)});
    out.signedVarint(static_cast<int32_t>(place.x - before.x));
    out.signedVarint(static_cast<int32_t>(place.y - before.y));
  }
  if (event.type == EventType::kWheel) {
    out.signedVarint(event.wheelX);
    out.signedVarint(event.wheelY);
  } else if (event.type != EventType::kMove) {
    out.varint(event.code);
  }
  if (!event.isKey()) return;
  out.text(event.key);
  out.text(event.text);
}

Event getEvent(FieldReader& in, Nanoseconds time, Place& place) {
  Event event{in.upTo(EventType::kKeyRepeat), time};
  if (event.isPointer()) {
    event.x = static_cast<int32_t>(place.x += in.signed32());
    event.y = static_cast<int32_t>(place.y += in.signed32());
  }
  if (event.type == EventType::kWheel) {
    event.wheelX = in.signed32();
    event.wheelY = in.signed32();
  } else if (event.type != EventType::kMove) {
    event.code = in.upTo(UINT32_MAX);
  }
  if (!event.isKey()) return event;
  event.key = in.text();
  event.text = in.text();
  return event;
}

}  // namespace

bool updateHeld(std::vector<Event>& held, const Event& event) {
  for (Event& press : held) {
    if (!event.isPointer()) break;
    press.x = event.x;
    press.y = event.y;
  }
  if (event.type == EventType::kMove || event.type == EventType::kWheel) return true;
  const auto press = std::ranges::find(held, event.code, &Event::code);
  if (press == held.end()) {
    if (!event.isPress() || held.size() == kMaxHeld) return false;
    held.push_back(event);
  } else if (event.isRelease()) {
    held.erase(press);
  }
  return true;
}

TrackPacket toTrackPacket(const EventPacket& packet, uint32_t track, Rational timeBase) {
  const int64_t pts = rescaleNearest(packet.span.begin, kNanosecondTimeBase, timeBase);
  const int64_t end = rescaleNearest(packet.span.end, kNanosecondTimeBase, timeBase);
  FieldWriter out;
  Place place;
  out.varint(packet.held.size());
  for (const Event& press : packet.held) putEvent(out, press, place);
  out.varint(packet.events.size());
  Nanoseconds time = toNanoseconds(pts, timeBase);
  for (const Event& event : packet.events) {
    const int64_t milliseconds = std::max<Nanoseconds>(event.time - time, 0) / kOneMillisecond;
    time += milliseconds * kOneMillisecond;
    out.varint(milliseconds);
    putEvent(out, event, place);
  }
  return {
      .track = track, .pts = pts, .dts = pts, .duration = end - pts, .data = {out.bytes().begin(), out.bytes().end()}};
}

EventPacket parseEventPacket(const TrackPacket& packet, Rational timeBase) {
  constexpr Nanoseconds kMaxLength = 3600 * kOneSecond;
  require(packet.pts.has_value(), "a packet of input events has no time");
  const Nanoseconds start = toNanoseconds(*packet.pts, timeBase);
  EventPacket result{{start, start + std::clamp<Nanoseconds>(toNanoseconds(packet.duration, timeBase), 0, kMaxLength)}};
  FieldReader in(packet.data);
  Place place;
  for (size_t left = in.count(kMaxHeld); left > 0; --left) {
    require(result.held.emplace_back(getEvent(in, start, place)).isPress(),
            "what is held is neither a button nor a key");
  }
  Nanoseconds time = start;
  for (size_t left = in.count(kMaxEvents); left > 0; --left) {
    time = std::min(time + in.upTo(kMaxLength / kOneMillisecond) * kOneMillisecond, result.span.end);
    result.events.push_back(getEvent(in, time, place));
  }
  in.expectEnd();
  return result;
}

std::optional<EventPacket> cutEventPacket(EventPacket packet, TimeSpan span) {
  if (packet.span.end <= span.begin || packet.span.begin >= span.end) return std::nullopt;
  EventPacket part{{std::max(packet.span.begin, span.begin), std::min(packet.span.end, span.end)},
                   std::move(packet.held)};
  for (Event& event : packet.events) {
    if (event.time < span.begin) {
      updateHeld(part.held, event);
    } else if (event.time < span.end) {
      part.events.push_back(std::move(event));
    }
  }
  if (part.held.empty() && part.events.empty()) return std::nullopt;
  return part;
}

}  // namespace rdv
