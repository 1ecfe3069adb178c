#pragma once

#include <array>
#include <cstdint>

#include "codec/common/tiles.h"

// The checksum of a frame's pixels, which every encoder stores and every decoder checks (docs/format/digest.md). Rows
// are cut into short pieces, each piece is hashed with XXH3 and a seed made from its position, and the hashes are
// added. No piece crosses a tile's edge, so a codec hashes only the tiles that changed.
namespace rdv {

// A tile's row is one piece, or two where its words have 32 bits. A short piece is filled up with zeros.
constexpr int pieceBytes(int wordBytes) { return wordBytes == 1 ? 64 : 128; }

// `x` is the offset of the piece in its row, in bytes. The multiplier is 2^64 divided by the golden ratio.
constexpr uint64_t pieceSeed(int plane, int y, int x) {
  const uint64_t place = static_cast<uint64_t>(plane) << 32 | static_cast<uint64_t>(y) << 16 | static_cast<uint64_t>(x);
  return (place + 1) * 0x9E3779B97F4A7C15;
}

// Returns the tile's share of the digest. The picture's digest is the sum of those of all its tiles.
uint64_t tileDigest(const Geometry& geometry, const Tile& tile, const PictureView& picture);

using RowAddresses = std::array<const uint8_t*, kTileSide>;

// Finds the share of each row of the tile that has a bit in `which`. The rows may lie anywhere.
void digestRows(const Geometry& geometry, const Tile& tile, const RowAddresses& rows, uint64_t which,
                std::array<uint64_t, kTileSide>& digests);

}  // namespace rdv
