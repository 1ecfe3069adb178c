#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/clip.h"
#include "codec/codec.h"

namespace rdv::bench {

enum class Place : uint8_t { kHost, kPinned, kDevice };

// Frames for one call of an encoder, and for each its number in the clip.
struct Sequence {
  std::vector<InputFrame> frames;
  std::vector<size_t> numbers;
};

// A clip in the memory that a measurement reads. It borrows the clip, and uses the current device.
class Stage {
 public:
  Stage(const Clip& clip, Place place);

  [[nodiscard]] const Clip& clip() const { return clip_; }
  [[nodiscard]] Place place() const { return place_; }
  [[nodiscard]] Delivery delivery() const { return place_ == Place::kDevice ? Delivery::kDevice : Delivery::kHost; }

  // Those frames of the clip, looped whole from a key frame until they fill a batch.
  [[nodiscard]] Sequence loop(std::span<const size_t> numbers, size_t batchFrames) const;

  // Whether a picture that a decoder delivered has exactly the pixels of that frame.
  [[nodiscard]] bool holds(const PictureView& delivered, size_t number) const;

 private:
  const Clip& clip_;
  Place place_;
  std::vector<Block> blocks_;
  std::vector<PictureView> views_;  // the whole clip, once or several times
};

// In bytes a second, between pinned memory and the current device.
struct BusSpeed {
  double toDevice = 0;
  double toHost = 0;
};

BusSpeed measureBus();

}  // namespace rdv::bench
