#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "stream/events/event_reader.h"
#include "stream/frame.h"

// Lists the marks and input events of a recording in the order of their times, for rdvdec and the bindings.
namespace rdv {

// Takes the frames, which need no pixels, and the track packets. Each event comes out a few seconds of the recording
// later, when nothing earlier can follow. Throws ErrorKind::kDamaged for a malformed packet.
class EventLister final : public Consumer {
 public:
  // The event's time counts from the first frame of the file. `frame` is the number of the frame that shows then.
  using Callback = std::function<void(const Event& event, int64_t frame)>;

  EventLister(const std::vector<Track>& tracks, Callback callback);

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
  void finish() { release(TimeSpan::kLatest); }

 private:
  struct InputTrack {
    Rational timeBase;
    EventReader reader;
  };
  struct Waiting {
    Event event;
    std::optional<int64_t> frame;  // A mark knows its frame.
  };

  void enqueue(const Event& event) { waiting_.emplace(event.time, Waiting{event}); }
  void release(Nanoseconds before);

  Callback callback_;
  std::map<uint32_t, InputTrack> tracks_;
  std::multimap<Nanoseconds, Waiting> waiting_;
  std::vector<std::pair<Nanoseconds, int64_t>> frames_;  // the timestamp and number of each; timestamps never fall
  Nanoseconds origin_ = 0;
};

}  // namespace rdv
