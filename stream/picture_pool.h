#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "stream/frame.h"

// Recycles the pictures in which frames wait between two threads. Screen recording, read-ahead and librdv's writer use
// it.
namespace rdv {

// A picture returns to the pool when its last outside reference is dropped, on any thread, so the pool grows only as
// far as its consumer falls behind. The pool remembers in which frame each band (core/picture/bands.h) last changed,
// and which frame each picture holds. To reuse a picture, it therefore copies only the bands that are out of date.
class PicturePool {
 public:
  explicit PicturePool(Allocator allocate) : allocate_(allocate) {}

  // Returns a copy of the frame's pixels. `changes` must be relative to the frame of the previous call.
  std::shared_ptr<const Picture> keep(const Frame& frame, const Changes& changes);
  // Returns a picture with stale contents, which the caller must overwrite completely.
  std::shared_ptr<Picture> lend(const PictureFormat& format);

 private:
  struct Entry {
    Picture picture;
    uint64_t frame = 0;  // the frame that the picture holds, counted from 1
  };

  void noteChanges(const PictureFormat& format, const Changes& changes);
  std::shared_ptr<Entry> findUnusedEntry();

  Allocator allocate_;
  PictureFormat format_;
  std::vector<std::shared_ptr<Entry>> entries_;
  uint64_t frames_ = 0;
  std::vector<uint64_t> lastChange_;  // for each band, the frame in which it last changed
  std::vector<uint8_t> staleBands_;   // for each band, whether the picture being filled is out of date
};

}  // namespace rdv
