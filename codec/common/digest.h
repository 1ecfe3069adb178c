#pragma once

#include <cstdint>

#include "codec/common/tiles.h"

// The digest of a picture is the sum of the XXH3 hashes of its pieces: see docs/format/digest.md.
namespace rdv {

// A tile's row is one piece, or two where its words have 32 bits. A short piece is filled up with zeros.
constexpr int pieceBytes(int wordBytes) { return wordBytes == 1 ? 64 : 128; }

// `x` is the piece's first byte in its row.
constexpr uint64_t pieceSeed(int plane, int y, int x) {
  const uint64_t place = static_cast<uint64_t>(plane) << 32 | static_cast<uint64_t>(y) << 16 | static_cast<uint64_t>(x);
  return (place + 1) * 0x9E3779B97F4A7C15;
}

uint64_t tileDigest(const Geometry& geometry, const Tile& tile, const PictureView& picture);
uint64_t pictureDigest(const Geometry& geometry, const PictureView& picture);

}  // namespace rdv
