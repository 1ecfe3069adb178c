#pragma once

#include <cstddef>
#include <cstdio>
#include <deque>
#include <memory>

#include "core/stream.h"

namespace rdv {

// A queue of track packets that holds a few megabytes in memory and the rest in a temporary file. Hours of sound can
// lie between two frames, and may have to wait for the second. Failures are ErrorKind::kFailed.
class PacketSpool {
 public:
  [[nodiscard]] bool empty() const { return head_.empty(); }
  [[nodiscard]] const TrackPacket& front() const { return head_.front(); }

  void push(TrackPacket packet);
  TrackPacket pop();

 private:
  void refill();

  std::deque<TrackPacket> head_;  // is empty only if the file is
  size_t headBytes_ = 0;
  std::shared_ptr<std::FILE> file_;
  size_t packetsInFile_ = 0;
  long readPosition_ = 0;
};

}  // namespace rdv
