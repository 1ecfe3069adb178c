// Keeps Screen's copy of the captured pixels, and reads changed regions into it. It uses shared memory (MIT-SHM) if the
// server is on this machine, and GetImage requests otherwise.
#pragma once

#include <memory>
#include <vector>

#include "capture/x11/target.h"

namespace rdv::capture {

class PixelReader {
 public:
  // Borrows the connection.
  PixelReader(const Connection& x, const PictureFormat& format);
  PixelReader(const PixelReader&) = delete;
  PixelReader& operator=(const PixelReader&) = delete;
  ~PixelReader();

  [[nodiscard]] const PictureFormat& format() const { return format_; }
  [[nodiscard]] const MutablePictureView& picture() const { return picture_; }
  // Reads at least these regions of the picture, and replaces the list with the regions that it did read. Returns false
  // if the server refuses, as when the source has just changed its size.
  bool read(const CaptureArea& source, std::vector<Region>& regions);

 private:
  [[nodiscard]] size_t rowStride(int width) const;
  bool readRegion(const CaptureArea& source, const Region& region);

  const Connection& x_;
  PictureFormat format_;
  size_t bytes_;                     // the size of the picture
  std::shared_ptr<uint8_t> memory_;  // the picture, and then a staging area of the same size
  MutablePictureView picture_;
  uint32_t segment_ = XCB_NONE;  // the server's name for `memory_`, if it is shared
  uint32_t planeMask_ = 0;       // the bits of a pixel that hold colour
};

}  // namespace rdv::capture
