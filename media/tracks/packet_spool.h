#pragma once

#include <cstddef>
#include <cstdio>
#include <deque>
#include <memory>

#include "core/stream.h"

// Holds track packets that must wait for a video frame, in the source reader, the cutter and the export.
namespace rdv {

// A first-in, first-out queue of packets that keeps a few megabytes in memory and spills the rest to a temporary file.
// Hours of sound can lie between two frames, and all of it may have to wait for the second. Failures throw
// ErrorKind::kFailed.
class PacketSpool {
 public:
  [[nodiscard]] bool empty() const { return head_.empty(); }
  [[nodiscard]] const TrackPacket& front() const { return head_.front(); }

  void push(TrackPacket packet);
  TrackPacket pop();

 private:
  void refill();

  std::deque<TrackPacket> head_;  // the oldest packets; empty only if the whole queue is
  size_t headBytes_ = 0;
  std::shared_ptr<std::FILE> file_;
  size_t packetsInFile_ = 0;
  long readPosition_ = 0;
};

}  // namespace rdv
