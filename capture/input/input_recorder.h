// The input events of a recording. They become a track for the pointer and, on request, one for the keys.
// RecordingSession collects the packets.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/recording_clock.h"
#include "capture/screen.h"
#include "capture/stop_detector.h"
#include "stream/events/event_packer.h"

namespace rdv::capture {

class X11Input;

enum class InputKinds : uint8_t { kPointer, kPointerAndKeys };

// Events from a pause of the clock, or from a time in which the process was stopped, are discarded.
class InputRecorder {
 public:
  // Borrows the clock. Throws ErrorKind::kFailed if the display does not give its input events.
  InputRecorder(const std::string& display, InputKinds kinds, const RecordingClock& clock,
                const std::function<bool()>& stopping);
  InputRecorder(const InputRecorder&) = delete;
  InputRecorder& operator=(const InputRecorder&) = delete;
  ~InputRecorder();

  // Appends its tracks, the keys last. Call it once, before `takePackets`.
  void addTracks(std::vector<Track>& tracks);
  // Says where the picture lies. Events wait for the first call.
  void setPlace(const X11Place& place) { place_ = place; }

  // Returns the packets that are complete, or with `last` all. If the display fails, this adds a warning once.
  std::vector<TrackPacket> takePackets(bool last, std::vector<std::string>& warnings);

 private:
  void readEvents();
  // Lets go of what was held when a pause began, if one has begun since the last call.
  void passPauses(Moment moment);
  void closeAt(Moment moment);

  InputKinds kinds_;
  const RecordingClock& clock_;
  std::unique_ptr<X11Input> source_;  // null once it has failed
  std::optional<X11Place> place_;
  StopDetector stops_;
  Moment lastRead_ = momentNow();
  Moment continued_;  // when the process last went on after a stop
  std::optional<Moment> lastPause_;
  std::vector<EventPacker> packers_;
  std::vector<TrackPacket> packets_;
};

}  // namespace rdv::capture
