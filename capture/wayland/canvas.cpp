#include "capture/wayland/canvas.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <utility>

#include "core/picture/change_map.h"
#include "media/pixel/pixel_formats.h"

namespace rdv::capture {
namespace {

constexpr int kSide = ChangeMap::kSide;

// Reads a buffer in the canvas's coordinates and pixel layout.
class UprightReader {
 public:
  // The canvas's pixel (x, y) is the upright buffer's pixel (x + dx, y + dy).
  UprightReader(const Buffer& buffer, int dx, int dy)
      : buffer_(buffer),
        dx_(dx),
        dy_(dy),
        stepX_(buffer.orientation.mirrorX ? -buffer.format.bytes : buffer.format.bytes),
        stepY_(buffer.orientation.mirrorY ? -buffer.stride : buffer.stride),
        corner_(buffer.pixels - std::min<ptrdiff_t>(stepX_, 0) * (buffer.size.width - 1) -
                std::min<ptrdiff_t>(stepY_, 0) * (buffer.size.height - 1)) {
    if (buffer.orientation.transposed) std::swap(stepX_, stepY_);
  }

  // Returns where a region of the buffer lies on the canvas.
  [[nodiscard]] Region placeOf(Region region) const {
    if (buffer_.orientation.mirrorX) region.x = buffer_.size.width - region.x - region.width;
    if (buffer_.orientation.mirrorY) region.y = buffer_.size.height - region.y - region.height;
    if (buffer_.orientation.transposed) region = {region.y, region.x, region.height, region.width};
    return translated(region, -dx_, -dy_);
  }

  // Reads the pixels from (x, y) to the right.
  void readRow(int x, int y, std::span<uint32_t> row) const {
    const uint8_t* const first = corner_ + (x + dx_) * stepX_ + (y + dy_) * stepY_;
    if (stepX_ == sizeof(uint32_t)) {
      std::memcpy(row.data(), first, row.size_bytes());
    } else if (buffer_.format.bytes == sizeof(uint32_t)) {
      gather<4>(first, row);
    } else {
      gather<3>(first, row);
    }
    const int depth = buffer_.format.depth;
    const uint32_t colour = (1U << depth) - 1;
    if (buffer_.format.redIsLowest) {
      for (uint32_t& word : row)
        word = (word & colour) << 2 * depth | (word & colour << depth) | (word >> 2 * depth & colour);
    } else {
      for (uint32_t& word : row) word &= (1U << 3 * depth) - 1;
    }
  }

 private:
  template <size_t kBytes>
  void gather(const uint8_t* first, std::span<uint32_t> row) const {
    for (ptrdiff_t i = 0; i < std::ssize(row); ++i) std::memcpy(&row[i], first + i * stepX_, kBytes);
  }

  const Buffer& buffer_;
  int dx_;
  int dy_;
  ptrdiff_t stepX_;  // in bytes, to the next pixel of an upright row
  ptrdiff_t stepY_;
  const uint8_t* corner_;  // the upright buffer's top left pixel
};

// The square is at most kSide wide.
bool differs(const UprightReader& reader, const PictureView& picture, const Region& square) {
  std::array<uint32_t, kSide> words{};
  const std::span row = std::span(words).first(square.width);
  for (int y = square.y; y < square.y + square.height; ++y) {
    reader.readRow(square.x, y, row);
    if (std::memcmp(row.data(), picture.row(0, y) + square.x * sizeof(uint32_t), row.size_bytes()) != 0) return true;
  }
  return false;
}

// Clears the flag of each square in which the picture already equals the buffer, as far as it lies within `place`.
void clearUnchanged(ChangeMap& map, const UprightReader& reader, const PictureView& picture, const Region& place) {
  for (int row = 0; row < map.rows(); ++row) {
    const std::span<uint8_t> flags = map.row(row);
    for (int column = 0; column < std::ssize(flags); ++column) {
      if (flags[column] != 0 && !differs(reader, picture, intersection(map.pixelsOf(row, column, 1), place)))
        flags[column] = 0;
    }
  }
}

}  // namespace

Orientation orientationOfTransform(uint32_t transform) {
  // The first four are quarter turns, and the others are the same after a flip.
  constexpr auto kOrientations = std::to_array<Orientation>({{},
                                                             {.mirrorY = true, .transposed = true},
                                                             {.mirrorX = true, .mirrorY = true},
                                                             {.mirrorX = true, .transposed = true},
                                                             {.mirrorX = true},
                                                             {.transposed = true},
                                                             {.mirrorY = true},
                                                             {.mirrorX = true, .mirrorY = true, .transposed = true}});
  return kOrientations[transform % kOrientations.size()];
}

void Canvas::reset(Size size, int depth) {
  const PictureFormat format{size.width, size.height, layoutOfPixelFormat(depth == 8 ? "bgr0" : "x2rgb10le")};
  requireEncodable(format);
  format_ = format;
  const std::shared_ptr<Picture> black = pool_.lend(format_);
  std::memset(black->mutableView().data[0], 0, toSize(format_.bytes()));
  picture_ = black;
  changed_ = {wholePicture(format_)};
}

void Canvas::draw(const Buffer& buffer, const Region& part, int x, int y, const Changes& damage) {
  const Region place{x, y, part.width, part.height};
  const UprightReader reader(buffer, part.x - x, part.y - y);
  ChangeMap map(format_);
  if (damage) {
    for (const Region& region : *damage) map.mark(intersection(reader.placeOf(region), place));
  } else {
    map.mark(place);
  }
  clearUnchanged(map, reader, picture_->view(), place);
  std::vector<Region> regions = map.regions();
  if (regions.empty()) return;
  for (Region& region : regions) region = intersection(region, place);

  picture_.reset();  // If nobody else holds the picture, the pool lends it again, which needs the least copying.
  const std::shared_ptr<Picture> next = pool_.lendExcept(format_, regions);
  const MutablePictureView& view = next->mutableView();
  forEachStrip(format_, regions, [&](int plane, const Region& strip) {
    for (int row = strip.y; row < strip.y + strip.height; ++row) {
      auto* const words = reinterpret_cast<uint32_t*>(view.row(plane, row));
      reader.readRow(strip.x, row, {words + strip.x, static_cast<size_t>(strip.width)});
    }
  });
  picture_ = next;
  changed_.insert(changed_.end(), regions.begin(), regions.end());
}

Grab Canvas::take() { return {&format_, picture_, std::exchange(changed_, {})}; }

}  // namespace rdv::capture
