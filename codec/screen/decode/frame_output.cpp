#include "codec/screen/decode/frame_output.h"

#include <cstring>
#include <numeric>

#include "codec/common/digest.h"
#include "codec/common/prefetch.h"
#include "core/picture/words.h"

namespace rdv::screen {
namespace {

// A thread usually goes on to the same rows of the next tile, which the hardware prefetcher does not foresee.
template <size_t kBytes>
void copyRows(const RowAddresses& from, uint64_t which, TileRows<uint8_t> to, size_t bytes) {
  for (; which != 0; which &= which - 1) {
    const int y = lowestBit(which);
    prefetchRows(to.row(y) + kBytes, 0, kBytes, 1);
    if (bytes == kBytes) {
      std::memcpy(to.row(y), from[y], kBytes);
    } else {
      std::memcpy(to.row(y), from[y], bytes);
    }
  }
}

}  // namespace

FrameOutput::FrameOutput(const PictureFormat& format, bool withPicture)
    : geometry_(Geometry::of(format)), tileDigests_(geometry_.tiles), rowDigests_(geometry_.tiles) {
  if (withPicture) picture_.emplace(format);
}

void FrameOutput::update(int plane, PlaneStore& store, int tile) {
  const uint64_t changed = store.takeChangedRows(tile);
  const RowIds& ids = store.rowsOf(kThisFrame, tile);
  RowAddresses rows;
  for (uint64_t left = changed; left != 0; left &= left - 1) rows[lowestBit(left)] = store.row(ids[lowestBit(left)]);
  const int index = geometry_.plane[plane].firstTile + tile;
  const Tile area = geometry_.tile(index);
  auto& digests = rowDigests_[index];
  digestRows(geometry_, area, rows, changed, digests);
  tileDigests_[index] = std::accumulate(digests.begin(), digests.end(), uint64_t{0});
  if (!picture_) return;
  withWordType(store.wordBytes(), [&](auto word) {
    copyRows<kTileSide * sizeof word>(rows, changed, tileRows(geometry_, area, picture_->mutableView()),
                                      area.width * sizeof word);
  });
}

}  // namespace rdv::screen
