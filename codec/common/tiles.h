#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "core/picture/picture.h"
#include "core/picture/region.h"

// The tile grid that all codecs share (docs/format/digest.md). Every plane is cut into tiles of 64x64 words, where a
// word is the 1, 2 or 4 bytes that hold the components of one position in the plane. Changes are detected, digests are
// cached and parallel work is handed out tile by tile.
namespace rdv {

inline constexpr int kTileSide = 64;
inline constexpr int kTileWords = kTileSide * kTileSide;

// A tile's position and size, in words of its plane. Tiles at the right and lower edges are cut short.
struct Tile {
  int plane = 0;
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

struct PlaneGeometry {
  PlaneLayout layout;
  int width = 0;  // in words
  int height = 0;
  int tilesX = 0;
  int tilesY = 0;
  int firstTile = 0;
  uint32_t stride = 0;  // this and the offset are in bytes, in the standard arrangement (core/picture/picture.h)
  size_t offset = 0;

  [[nodiscard]] constexpr int tiles() const { return tilesX * tilesY; }
};

// A picture format as plain data, which kernels take by value. Tiles are numbered plane after plane, row after row.
struct Geometry {
  std::array<PlaneGeometry, kMaxPlanes> plane{};
  int planes = 0;
  int tiles = 0;
  size_t bytes = 0;  // of a picture in the standard arrangement

  // Throws if the format is invalid.
  static Geometry of(const PictureFormat& format);

  // Returns the plane that holds the tile with this number.
  [[nodiscard]] constexpr int planeOf(int index) const {
    int p = 0;
    while (p + 1 < planes && index >= plane[p + 1].firstTile) ++p;
    return p;
  }

  [[nodiscard]] constexpr Tile tile(int index) const {
    const int p = planeOf(index);
    const int x = (index - plane[p].firstTile) % plane[p].tilesX * kTileSide;
    const int y = (index - plane[p].firstTile) / plane[p].tilesX * kTileSide;
    // The unary plus makes a copy, since a kernel cannot bind a reference to a constant of the host.
    return {p, x, y, std::min(+kTileSide, plane[p].width - x), std::min(+kTileSide, plane[p].height - y)};
  }
};

// The rows of one tile in a picture.
template <class Byte>
struct TileRows {
  Byte* first = nullptr;
  ptrdiff_t stride = 0;

  [[nodiscard]] Byte* row(int y) const { return first + y * stride; }
};

template <class Byte>
TileRows<Byte> tileRows(const Geometry& geometry, const Tile& tile, const BasicPictureView<Byte>& picture) {
  return {
      picture.row(tile.plane, tile.y) + static_cast<ptrdiff_t>(tile.x) * geometry.plane[tile.plane].layout.wordBytes,
      picture.stride[tile.plane]};
}

}  // namespace rdv
