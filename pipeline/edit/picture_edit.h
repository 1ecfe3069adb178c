#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/picture/region.h"
#include "core/stream.h"
#include "core/time_base.h"

// Describes what an edit does to the pixels: it paints masks over them and then crops them. All rectangles are in the
// pixels of the input as they are stored, before any rotation.
namespace rdv {

struct Mask {
  Region region;
  TimeSpan span;  // counted from the input's first frame; every frame that shows in it is masked
};

struct PictureEdit {
  std::optional<Region> crop;
  std::vector<Mask> masks;

  [[nodiscard]] bool empty() const { return !crop && masks.empty(); }
  // Returns the description of the edited frames.
  [[nodiscard]] VideoDescription applyTo(VideoDescription video) const;

  // Both throw ErrorKind::kUsage if a rectangle reaches out of the picture, or splits samples that pixels share. The
  // crop must suit every format of the selection. A mask must suit one, and is clipped to the others.
  void checkCrop(const PictureFormat& format) const;
  void check(std::span<const PictureFormat> formats) const;
};

// Returns the smallest rectangle inside the picture that covers the region's part of it and splits no sample.
Region coveringSamples(const Region& region, const PictureFormat& format);

}  // namespace rdv
