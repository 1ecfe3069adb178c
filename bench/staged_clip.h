#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "bench/clip.h"
#include "codec/codec.h"

// Puts a clip's frames into the kind of memory that a measurement reads them from, and loops them into sequences that
// are long enough to time. bench/run.cpp stages a clip once, and measures every codec on it.
namespace rdv::bench {

// The frames lie in ordinary host memory, in page-locked host memory, or in the GPU's memory.
enum class FrameLocation : uint8_t { kHost, kPinned, kDevice };

// The frames for one call of an encoder, and the number of each in the clip.
struct FrameSequence {
  std::vector<InputFrame> frames;
  std::vector<size_t> numbers;
};

// Holds a clip's frames in one location. The clip must outlive it. Pinned and GPU memory are those of the current
// device.
class StagedClip {
 public:
  StagedClip(const Clip& clip, FrameLocation location);

  [[nodiscard]] const Clip& clip() const { return clip_; }
  [[nodiscard]] FrameLocation location() const { return location_; }
  [[nodiscard]] Delivery delivery() const {
    return location_ == FrameLocation::kDevice ? Delivery::kDevice : Delivery::kHost;
  }
  // Returns the whole clip, once or several times over. Each picture is one block, laid out as by standardView.
  [[nodiscard]] std::span<const PictureView> pictures() const { return views_; }

  // Returns the frames with these numbers, and repeats the whole list until there are at least 256 frames and at least
  // `batchFrames`. Each repetition starts with a key frame.
  [[nodiscard]] FrameSequence loop(std::span<const size_t> numbers, size_t batchFrames) const;

  // Returns whether a picture that a decoder delivered has exactly the pixels of that frame.
  [[nodiscard]] bool matchesFrame(const PictureView& delivered, size_t number) const;

 private:
  void upload(const Picture& picture, uint8_t* to) const;
  [[nodiscard]] PictureView download(const PictureView& onDevice) const;

  const Clip& clip_;
  FrameLocation location_;
  Block block_{nullptr, nullptr};           // the copies of the frames
  Block transferBuffer_{nullptr, nullptr};  // one pinned picture, on its way to or from the device
  std::vector<PictureView> views_;
};

}  // namespace rdv::bench
