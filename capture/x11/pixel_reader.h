#pragma once

#include <memory>
#include <vector>

#include "capture/x11/target.h"

namespace rdv::capture {

// Keeps a copy of a spot, which it reads through shared memory where the server is on this machine.
class PixelReader {
 public:
  // Borrows the connection.
  PixelReader(const Connection& x, const PictureFormat& format);
  PixelReader(const PixelReader&) = delete;
  PixelReader& operator=(const PixelReader&) = delete;
  ~PixelReader();

  [[nodiscard]] const PictureFormat& format() const { return format_; }
  [[nodiscard]] const MutablePictureView& picture() const { return picture_; }
  // Reads at least these parts of the picture, and changes them to those that it has read. False if the server
  // refuses, as when the spot has just changed.
  bool read(const CaptureArea& spot, std::vector<Region>& regions);

 private:
  [[nodiscard]] size_t strideOf(int width) const;
  bool readOne(const CaptureArea& spot, const Region& region);

  const Connection& x_;
  PictureFormat format_;
  size_t bytes_;                     // of the picture
  std::shared_ptr<uint8_t> memory_;  // the picture, and then as much again for narrow parts
  MutablePictureView picture_;
  uint32_t segment_ = XCB_NONE;
  uint32_t planeMask_ = 0;
};

}  // namespace rdv::capture
