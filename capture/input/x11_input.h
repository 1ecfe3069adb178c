// Reads the pointer and the keyboard of an X display through its RECORD extension, for InputRecorder. It only listens:
// the events reach their windows as always.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/input/x11_keymap.h"
#include "capture/recording_clock.h"
#include "capture/screen.h"
#include "capture/x11/connection.h"

namespace rdv::capture {

struct CapturedEvent {
  Moment moment;
  Event event;  // Its time is not set.
};

// Failures throw ErrorKind::kFailed.
class X11Input {
 public:
  // Without `withKeys`, the server does not even send the keys. `stopping` is as for a Connection.
  X11Input(const std::string& display, bool withKeys, const std::function<bool()>& stopping);

  // Returns the events since the last call, with places relative to the picture's corner. It does not wait for any.
  std::vector<CapturedEvent> poll(const X11Place& picture);

 private:
  void locate(const X11Place& picture);
  Moment momentOf(xcb_timestamp_t time);
  void readEvent(const xcb_key_press_event_t& raw, std::vector<CapturedEvent>& events);
  void readRemapping(std::span<const uint8_t> request);

  Connection control_;
  Connection data_;  // Once it carries the events, it can carry nothing else.
  std::optional<X11Keymap> keymap_;
  unsigned request_ = 0;  // the sequence number of the request whose replies are the events
  // The server's clock showed `serverTime_` at this moment.
  Moment anchor_;
  xcb_timestamp_t serverTime_ = 0;
  // These give the picture's corner on the root window.
  int left_ = 0;
  int top_ = 0;
};

}  // namespace rdv::capture
