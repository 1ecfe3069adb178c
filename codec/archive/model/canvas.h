#pragma once

#include <array>
#include <cstdint>

#include "codec/archive/model/format.h"
#include "core/runtime/runtime.h"

// Holds the plane that is being coded, in the encoder and the decoder alike. Its words are widened to 32 bits.
namespace rdv::archive {

using BlockWords = std::array<uint32_t, size_t{kBlockSide} * kBlockSide>;
using References = std::array<WordView, kReferences>;

// Returns the words that the base gives the area, with the area's corner at (0, 0). They lie in `spare` unless the
// reference holds them as they are. A source beyond the plane is replaced by the nearest word in it.
WordView wordsOfBase(const References& references, const BlockMap& map, Base base, const Region& area,
                     BlockWords& spare);

// Returns whether the words from both corners on are the same, in an area of that size.
inline bool areEqual(WordView a, WordView b, const Region& size) {
  for (int y = 0; y < size.height; ++y) {
    uint32_t differences = 0;
    for (int x = 0; x < size.width; ++x) differences |= *a.at(x, y) ^ *b.at(x, y);
    if (differences != 0) return false;
  }
  return true;
}

// A plane with a margin of zeros, so that the models read neighbours without checking for the edges.
class PaddedPlane {
 public:
  static constexpr int kSideMargin = 32;
  static constexpr int kTopMargin = 17;

  explicit PaddedPlane(const PlaneGeometry& plane)
      : stride_(strideFor(plane)), block_(allocateHost(toSize(bytesFor(plane)))) {}
  static uint64_t bytesFor(const PlaneGeometry& plane) {
    return uint64_t{sizeof(uint32_t)} * strideFor(plane) * (kTopMargin + plane.height + 2);
  }
  // Returns the size of one for each plane.
  static uint64_t bytesFor(const Geometry& geometry) {
    uint64_t bytes = 0;
    for (int p = 0; p < geometry.planes; ++p) bytes += bytesFor(geometry.plane[p]);
    return bytes;
  }

  [[nodiscard]] ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] uint32_t* at(int x, int y) const {
    return reinterpret_cast<uint32_t*>(block_.get()) + (y + kTopMargin) * stride_ + x + kSideMargin;
  }
  [[nodiscard]] WordView view() const { return {at(0, 0), stride_}; }
  // Fills the area from the words at `from`.
  void copy(const Region& area, const uint32_t* from, ptrdiff_t fromStride) const;
  void copy(const Region& area, const PaddedPlane& from) const { copy(area, from.at(area.x, area.y), from.stride_); }

 private:
  static ptrdiff_t strideFor(const PlaneGeometry& plane) {
    return divideUp(plane.width, kBlockSide) * kBlockSide + 2 * kSideMargin;
  }

  ptrdiff_t stride_;
  rdv::Block block_;
};

// Between frames, both planes hold the last frame. While a frame is coded, `bases` holds the blocks' bases, and so does
// `words` where it has not been coded yet.
struct Canvas {
  explicit Canvas(const PlaneGeometry& plane) : words(plane), bases(plane) {}

  void paintBases(const BlockMap& map, const References& references) const;
  void finishFrame(const BlockMap& map) const;

  PaddedPlane words;
  PaddedPlane bases;
};

}  // namespace rdv::archive
