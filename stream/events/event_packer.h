#pragma once

#include <optional>
#include <vector>

#include "container/event_packet.h"
#include "core/track/track_info.h"

// Makes the packets of a track of input events, for a recorder.
namespace rdv {

// Collects events into packets of a fifth of a second. While anything is held the packets follow each other without a
// gap, so a reader that starts at any key frame learns the state from the first packet after it.
class EventPacker {
 public:
  static Track describe(std::string_view codec);

  EventPacker(uint32_t track, PacketCallback callback) : track_(track), callback_(std::move(callback)) {}

  // An event that is earlier than what has been packed is moved to the end of that. A release without its press is
  // dropped.
  void add(Event event);
  // Emits the packets that end by this time.
  void advance(Nanoseconds time);
  // Emits all, and lets go of what is held, as at a pause or at the end.
  void close(Nanoseconds time);

 private:
  void emit(Nanoseconds end);

  uint32_t track_;
  PacketCallback callback_;
  std::optional<EventPacket> open_;
  std::vector<Event> held_;
  Nanoseconds reached_ = 0;  // No event may be earlier.
};

}  // namespace rdv
