#pragma once

#include <functional>
#include <utility>

#include "stream/frame.h"

namespace rdv {

// Shows each frame to a function, after the next consumer, if there is one, has taken it.
class Observer final : public Consumer {
 public:
  Observer(Consumer* next, std::function<void(const Frame&)> see) : next_(next), see_(std::move(see)) {}

  void take(const Frame& frame) override {
    if (next_ != nullptr) next_->take(frame);
    see_(frame);
  }

  void take(const TrackPacket& packet) override {
    if (next_ != nullptr) next_->take(packet);
  }

 private:
  Consumer* next_;
  std::function<void(const Frame&)> see_;
};

}  // namespace rdv
