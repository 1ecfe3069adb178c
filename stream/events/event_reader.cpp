#include "stream/events/event_reader.h"

#include <algorithm>

namespace rdv {

void EventReader::read(const EventPacket& packet, const EventCallback& callback) {
  advance(packet.span.begin, callback);
  changeHeld(packet.held, packet.span.begin, callback);
  for (const Event& event : packet.events) {
    if (updateHeld(held_, event)) callback(event);
  }
  end_ = packet.span.end;
}

void EventReader::advance(Nanoseconds time, const EventCallback& callback) {
  // A gap of a millisecond comes from rounding the times in a join.
  if (time > end_ + kOneMillisecond) changeHeld({}, end_, callback);
}

void EventReader::changeHeld(const std::vector<Event>& wanted, Nanoseconds time, const EventCallback& callback) {
  const auto imply = [&](Event event) {
    event.time = time;
    event.implied = true;
    if (updateHeld(held_, event)) callback(event);
  };
  for (Event event : std::vector(held_)) {
    if (std::ranges::count(wanted, event.code, &Event::code) > 0) continue;
    event.type = event.isKey() ? EventType::kKeyUp : EventType::kButtonUp;
    event.text.clear();
    imply(event);
  }
  for (const Event& press : wanted) {
    if (std::ranges::count(held_, press.code, &Event::code) == 0) imply(press);
  }
}

}  // namespace rdv
