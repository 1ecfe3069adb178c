#pragma once

#include <vector>

#include "container/event_packet.h"

// Turns the packets of one track of input events into a sequence in which each press has its release.
namespace rdv {

// Where the recording begins, ends, was paused, was cut or is damaged while something is held, the reader makes up the
// missing press or release, and sets Event::implied.
class EventReader {
 public:
  void read(const EventPacket& packet, const EventCallback& callback);
  // Says that all packets which start before this time have been read.
  void advance(Nanoseconds time, const EventCallback& callback);

  [[nodiscard]] const std::vector<Event>& held() const { return held_; }

 private:
  // Makes up the presses and releases after which exactly `wanted` is held.
  void changeHeld(const std::vector<Event>& wanted, Nanoseconds time, const EventCallback& callback);

  std::vector<Event> held_;
  Nanoseconds end_ = TimeSpan::kEarliest;  // of the last packet
};

}  // namespace rdv
