#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/event.h"

// Tells what a player draws over the picture to show the user's clicks and keys. rdvplay and the browser's player share
// it, so that both show the same.
namespace rdv {

struct InputOverlay {
  // A ring around a place in the picture, where a button is held or was just released.
  struct Click {
    int32_t x = 0;
    int32_t y = 0;
    uint32_t button = 0;
    float fade = 0;  // It is 0 while the button is held, and then rises to 1.

    bool operator==(const Click&) const = default;
  };

  std::vector<Click> clicks;
  std::string keys;  // the latest keys as one line, such as "ls -l Return Ctrl+D"; it is text from the file

  bool operator==(const InputOverlay&) const = default;
};

// Keeps the packets of the input tracks, in any order of arrival. A packet that comes again replaces itself.
class InputHistory {
 public:
  explicit InputHistory(const std::vector<Track>& tracks);

  [[nodiscard]] bool hasTracks() const { return !tracks_.empty(); }
  // Ignores the packets of other tracks.
  void add(const TrackPacket& packet);
  // Drops the packets that do not matter from this timestamp on.
  void forgetBefore(Nanoseconds time);
  // Returns about how much memory the packets take.
  [[nodiscard]] uint64_t bytes() const { return bytes_; }
  // The time is a timestamp of the file. Only the packets of the three seconds before it matter, and a malformed one
  // shows nothing.
  [[nodiscard]] InputOverlay at(Nanoseconds time) const;

 private:
  struct InputTrack {
    Rational timeBase;
    std::map<Nanoseconds, TrackPacket> packets;
  };

  std::map<uint32_t, InputTrack> tracks_;
  uint64_t bytes_ = 0;
};

}  // namespace rdv
