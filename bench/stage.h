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
  // The whole clip, once or several times, in the standard arrangement.
  [[nodiscard]] std::span<const PictureView> pictures() const { return views_; }

  // Those frames of the clip, looped whole from a key frame until they fill a batch.
  [[nodiscard]] Sequence loop(std::span<const size_t> numbers, size_t batchFrames) const;

  // Whether a picture that a decoder delivered has exactly the pixels of that frame.
  [[nodiscard]] bool holds(const PictureView& delivered, size_t number) const;

 private:
  void upload(const Picture& picture, uint8_t* to) const;
  [[nodiscard]] PictureView fetch(const PictureView& onDevice) const;

  const Clip& clip_;
  Place place_;
  Block block_{nullptr, nullptr};
  Block transit_{nullptr, nullptr};  // one pinned picture, on its way to or from the device
  std::vector<PictureView> views_;
};

}  // namespace rdv::bench
