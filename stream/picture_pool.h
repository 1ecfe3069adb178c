#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/picture/change_map.h"
#include "stream/frame.h"

// Recycles the pictures in which frames wait between two threads. Screen capture, read-ahead and librdv's writer use
// it.
namespace rdv {

// A picture returns to the pool when its last outside reference is dropped, on any thread, so the pool grows only as
// far as its consumer falls behind. The pool remembers where each picture differs from the newest. To reuse one, it
// therefore copies only the parts that are out of date.
//
// Those parts come from the newest picture, and never from a frame's source. Two consecutive pictures are thus equal
// outside the regions that were named as changed, as an encoder is promised, even if the source changes meanwhile.
class PicturePool {
 public:
  using PictureFactory = std::function<Picture(const PictureFormat& format)>;

  explicit PicturePool(Allocator allocate);
  explicit PicturePool(PictureFactory makePicture) : makePicture_(std::move(makePicture)) {}

  // Returns a copy of the frame's pixels. `changes` must be relative to the frame of the previous call.
  std::shared_ptr<const Picture> keep(const Frame& frame, const Changes& changes);
  // Returns a picture with stale contents, which the caller must overwrite completely.
  std::shared_ptr<Picture> lend(const PictureFormat& format);
  // Returns a picture that equals the one returned before, except in `regions`, which the caller must overwrite. For
  // the first picture of a format, they must cover all of it.
  std::shared_ptr<Picture> lendExcept(const PictureFormat& format, std::span<const Region> regions);
  // Notes that the caller has changed a further region of the picture that was lent last.
  void noteChange(const Region& region);

 private:
  struct Entry {
    Picture picture;
    ChangeMap stale;  // where it differs from the newest picture
  };

  void moveUnusedEntryToFront();

  PictureFactory makePicture_;
  PictureFormat format_;
  std::vector<std::shared_ptr<Entry>> entries_;  // from the newest to the oldest
};

}  // namespace rdv
