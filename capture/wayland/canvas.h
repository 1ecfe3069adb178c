// Makes the pictures of the Wayland back ends from the compositor's buffers.
//
// A buffer may be rotated, and has one of several orders of colours. The canvas turns it upright, and gives it the
// layout of an X11 screen with cleared padding. It compares the buffer with the previous picture in squares, only where
// there is damage if that is known, and copies the squares that differ. So coarse or missing damage costs the encoder
// nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "capture/screen.h"
#include "core/orientation.h"
#include "platform/memory.h"
#include "stream/picture_pool.h"

namespace rdv::capture {

// Describes a little-endian pixel with green in the middle. Any bits above the three colours are ignored.
struct BufferFormat {
  int bytes = 4;  // 3 or 4
  int depth = 8;  // of each colour, 8 or 10
  bool redIsLowest = false;
};

// Points to a frame of the compositor.
struct Buffer {
  const uint8_t* pixels = nullptr;
  ptrdiff_t stride = 0;
  Size size;
  BufferFormat format;
  Orientation orientation;  // what turns it upright

  [[nodiscard]] Size uprightSize() const { return orientation.transposed ? Size{size.height, size.width} : size; }
};

// Returns what turns a buffer upright that has this wl_output_transform. PipeWire numbers its transforms alike.
Orientation orientationOfTransform(uint32_t transform);

class Canvas {
 public:
  // Starts a black picture for buffers of this depth.
  void reset(Size size, int depth);
  [[nodiscard]] bool hasPicture() const { return picture_ != nullptr; }
  [[nodiscard]] bool hasChanges() const { return !changed_.empty(); }

  // Copies `part` of the upright buffer to the place (x, y). `damage` is in the buffer's own coordinates, and tells
  // where it may differ from what was drawn in this place before.
  void draw(const Buffer& buffer, const Region& part, int x, int y, const Changes& damage);
  // Returns the picture, with the changes since the last call.
  Grab take();

 private:
  PictureFormat format_;
  PicturePool pool_{allocatePages};
  std::shared_ptr<const Picture> picture_;
  std::vector<Region> changed_;
};

}  // namespace rdv::capture
