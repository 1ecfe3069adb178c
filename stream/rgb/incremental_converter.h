#pragma once

#include <span>
#include <vector>

#include "stream/rgb_converter.h"

namespace rdv {

// Converts one picture after another to RGB, and saves work where they are alike. It keeps a converted picture of its
// own, converts into that only the tiles whose digests have changed, and copies it out whole. That is quicker than
// converting everything unless most tiles change, or the conversion only moves bytes. Those pictures go straight to the
// caller's rows. Either way every pixel is written, so the rows may hold anything before.
class IncrementalRgbConverter {
 public:
  // Throws as RgbConverter does.
  IncrementalRgbConverter(const VideoDescription& video, RgbLayout layout);

  [[nodiscard]] bool isFor(const VideoDescription& video, RgbLayout layout) const {
    return layout == layout_ && video == video_;
  }

  // Works like RgbConverter::convert. `tileDigests` are those of Decoder::tileDigests, and may be empty.
  void convert(const PictureView& picture, std::span<const uint64_t> tileDigests, uint8_t* rows, ptrdiff_t stride);

 private:
  [[nodiscard]] bool resemblesLastPicture(std::span<const uint64_t> tileDigests) const;
  // Returns the regions in which the kept picture does not show the one with these digests.
  [[nodiscard]] std::vector<Region> outdatedRegions(std::span<const uint64_t> tileDigests) const;

  VideoDescription video_;
  RgbLayout layout_;
  RgbConverter converter_;
  std::vector<uint64_t> lastDigests_;  // of the picture of the last call
  std::vector<uint64_t> keptDigests_;  // of the picture that `kept_` shows; empty if it shows none
  Block kept_{nullptr, nullptr};       // It has rows without gaps, and is allocated when it is first needed.
};

}  // namespace rdv
