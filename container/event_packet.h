#pragma once

#include <optional>
#include <vector>

#include "core/event.h"
#include "core/time_base.h"

// Serialises, parses and cuts the packets of a track of input events (docs/format/events.md).
//
// A packet covers a short span of time. It lists the buttons or keys that are held at its start, so it can be read
// without any other. Nothing is held at a time that no packet covers, so a cut or a gap leaves no key stuck.
namespace rdv {

struct EventPacket {
  TimeSpan span;
  std::vector<Event> held;    // the presses that are still in force at the start; their times mean nothing
  std::vector<Event> events;  // in order, and within the span
};

// Updates a list of held buttons or keys with an event. A held button moves with the pointer. Returns false for the
// release or repeat of something that is not held, which cannot be stored.
bool updateHeld(std::vector<Event>& held, const Event& event);

// The times of the events are rounded down to milliseconds since the packet's start.
TrackPacket toTrackPacket(const EventPacket& packet, uint32_t track, Rational timeBase);
// Throws ErrorKind::kDamaged.
EventPacket parseEventPacket(const TrackPacket& packet, Rational timeBase);

// Returns the part of the packet that lies in the span, or nothing if nothing happens or is held there.
std::optional<EventPacket> cutEventPacket(EventPacket packet, TimeSpan span);

}  // namespace rdv
