// Makes Screen's pictures. Each is a copy of the one before, but for the regions that are read into it. If the server
// is on this machine, the pictures lie in shared memory (MIT-SHM), and the server writes wide regions straight into
// them. Otherwise the pixels come through GetImage requests.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "capture/x11/target.h"
#include "stream/picture_pool.h"

namespace rdv::capture {

class PixelReader {
 public:
  // Borrows the connection.
  PixelReader(const Connection& x, const PictureFormat& format);
  PixelReader(const PixelReader&) = delete;
  PixelReader& operator=(const PixelReader&) = delete;
  ~PixelReader();

  [[nodiscard]] const PictureFormat& format() const { return format_; }
  // Returns the latest picture, which is the only one that is ever written to.
  [[nodiscard]] const std::shared_ptr<Picture>& picture() const { return picture_; }

  // Starts a new picture in which these regions are to be read. It widens and merges them where that is faster.
  void startPicture(std::vector<Region>& regions);
  // Reads the regions that `startPicture` has left. Returns false if the server refuses, as when the source has just
  // changed its size. The next picture must then be read completely.
  bool read(const CaptureArea& source, const std::vector<Region>& regions);
  // Notes that the caller has drawn in this region of the picture.
  void noteChange(const Region& region) { pool_.noteChange(region); }

 private:
  [[nodiscard]] size_t rowStride(int width) const;
  Picture makePicture();
  bool readRegion(const CaptureArea& source, const Region& region);

  const Connection& x_;
  PictureFormat format_;
  bool sharesMemory_;
  std::map<const uint8_t*, uint32_t> segments_;  // the server's name for each picture that it can write to
  PicturePool pool_;
  std::shared_ptr<Picture> picture_;
  Picture staging_;         // receives narrow regions, whose rows the server packs tightly
  uint32_t planeMask_ = 0;  // the bits of a pixel that hold colour
};

}  // namespace rdv::capture
