#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "stream/frame.h"

namespace rdv {

// Gives frames pictures that last. It grows only as far as its consumer falls behind, and of a frame it copies
// only the bands that a recycled picture lacks.
class PicturePool {
 public:
  explicit PicturePool(Allocator allocate) : allocate_(allocate) {}

  // The changes are those since the frame that it kept last.
  std::shared_ptr<const Picture> keep(const Frame& frame, const Changes& changes);
  // A picture for the caller to fill whole.
  std::shared_ptr<Picture> lend(const PictureFormat& format);

 private:
  struct Entry {
    Picture picture;
    uint64_t frame = 0;  // that it holds, counted from 1
  };

  void noteChanges(const PictureFormat& format, const Changes& changes);
  std::shared_ptr<Entry> freeEntry();

  Allocator allocate_;
  PictureFormat format_;
  std::vector<std::shared_ptr<Entry>> entries_;
  uint64_t frames_ = 0;
  std::vector<uint64_t> lastChange_;  // the frame, for each band
  std::vector<uint8_t> lacking_;
};

}  // namespace rdv
