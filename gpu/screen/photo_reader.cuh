#pragma once

#include "codec/screen/decode/segments.h"

// Reads the words of a tile that has only photo words, for symbols.cu. The result is that of readWords in
// TileSegmentReader. The lanes of a warp take turns wherever they diverge, so here all that read such a tile are at the
// same position, and a token takes the same path whatever its value.
namespace rdv::screen {

struct LockstepReader : SegmentReader {
  template <Family kFamily>
  __device__ int token(int context, int value) {
    return SegmentReader::token<kFamily, false>(context, value);
  }
};

// Reads one word, and returns its sizes. `sums` comes from sumNeighbourSizes.
template <int kCount>
__device__ __forceinline__ uint32_t readPhotoWord(LockstepReader& coder, const Channels& channels, int overBase,
                                                  uint32_t sums, uint32_t& residuals) {
  uint32_t sizes = 0;
  uint32_t size = 0;
#pragma unroll
  for (int c = 0; c < kCount; ++c) {
    const Channel& channel = channels.channel[c];
    const int context = photoContext(photoGroup(c, size), overBase, sums >> (8 * c) & 0xFF);
    const uint32_t folded = codeNumber<kPhotoFamily>(coder, context, directTokens(channel), 0);
    coder.require(folded <= channel.mask);
    size = residualSize(channel, unfoldSign(folded));
    sizes |= size << (8 * c);
    residuals |= (static_cast<uint32_t>(unfoldSign(folded)) & channel.mask) << channel.shift;
  }
  return sizes;
}

// `lanes` are the lanes that make this call together.
template <int kCount>
__device__ __forceinline__ void readPhotoTile(TileSegmentReader& reader, const Channels channels, int height,
                                              uint32_t lanes) {
  constexpr int kMargin = 2;
  // This ring holds the sizes of two rows. As all lanes use the same index, local memory serves them in one access.
  std::array<std::array<uint32_t, kTileSide + 2 * kMargin>, 2> rows{};
  LockstepReader coder{reader.coder()};
  const TileMap& map = reader.map();
  auto* quads = reinterpret_cast<uint4*>(reader.detail().values.data());
  for (int y = 0; y < kTileSide; ++y) {
    const uint32_t cells = y < height ? map.cells[y / kCellSide] : 0;
    const auto modes = loadAligned<uint32_t>(&map.modes[y / kBlockSide * kBlocksAcross]);
    const uint32_t* above = &rows[~y & 1][kMargin];
    uint32_t* twoAbove = &rows[y & 1][kMargin];  // This row's sizes replace them.
    std::array<uint32_t, kMargin + kCellSide> sizes{};
    for (int left = 0; left < kTileSide; left += kCellSide) {
      sizes = {sizes[kCellSide], sizes[kCellSide + 1]};
      __syncwarp(lanes);
      if ((cells >> (left / kCellSide) & 1) != 0) {
        const int overBase = isOverBase(static_cast<int>(modes >> (left / kBlockSide * 8) & 0xFF)) ? 1 : 0;
        std::array<uint32_t, kCellSide> residuals{};
#pragma unroll
        for (int x = 0; x < kCellSide; ++x) {
          const uint32_t sums = sumNeighbourSizes(&sizes[kMargin], above + left, twoAbove + left, x);
          sizes[kMargin + x] = readPhotoWord<kCount>(coder, channels, overBase, sums, residuals[x]);
        }
        quads[(y * kTileSide + left) / kCellSide] = {residuals[0], residuals[1], residuals[2], residuals[3]};
      }
#pragma unroll
      for (int x = 0; x < kCellSide; ++x) twoAbove[left + x] = sizes[kMargin + x];
    }
  }
  reader.coder() = coder;
}

}  // namespace rdv::screen
