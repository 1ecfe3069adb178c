#pragma once

#include <functional>
#include <utility>

#include "stream/frame.h"

// Adapts a function to the Consumer interface, for code that only wants to look at the frames of a stream.
namespace rdv {

// Passes everything on to `next`, which may be null, and then calls `onFrame` with each frame.
class Observer final : public Consumer {
 public:
  Observer(Consumer* next, std::function<void(const Frame&)> onFrame) : next_(next), onFrame_(std::move(onFrame)) {}

  void take(const Frame& frame) override {
    if (next_ != nullptr) next_->take(frame);
    onFrame_(frame);
  }

  void take(const TrackPacket& packet) override {
    if (next_ != nullptr) next_->take(packet);
  }

 private:
  Consumer* next_;
  std::function<void(const Frame&)> onFrame_;
};

}  // namespace rdv
