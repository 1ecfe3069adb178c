#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "codec/common/prefetch.h"
#include "codec/screen/decode/record_pool.h"
#include "codec/screen/format/format.h"
#include "core/runtime/scheduler.h"

// Holds the pictures of one plane for the CPU decoder: the frame being painted, the previous one and the reference
// slots. A picture is a list of tiles, a tile is a list of rows, and a row has 64 words. Tiles and rows never change
// once their frame is painted, so pictures share them. An unchanged tile then costs nothing, a row that has scrolled
// costs the copying of its number, and a snapshot of all pictures copies no pixel.
//
// A row may be shared only within its column of tiles, so that threads can count the references of different columns.
namespace rdv::screen {

// The numbers of a tile's rows. Those below the plane are not valid.
using RowIds = std::array<uint32_t, kTileSide>;

class PlaneStore {
 public:
  // Keeps all pictures as they were, for as long as it exists.
  using Snapshot = std::shared_ptr<const std::vector<uint32_t>>;

  // Besides the words of its pictures, a store needs at most this much for each tile.
  static constexpr size_t kBytesPerTile = 9 << 10;
  // A store that is `roomy` takes up to this many pictures more, so that it seldom has to look for unused rows.
  static constexpr size_t kSparePictures = 2;

  PlaneStore(const PlaneGeometry& plane, bool roomy, TaskGroup& group);

  // Gives these tiles of kThisFrame new lists of rows, which the caller must fill. Its other tiles are those of the
  // previous frame. Returns the numbers of `rows` new rows, which are to be painted before finishFrame.
  std::span<const uint32_t> startFrame(bool key, std::span<const int> tiles, size_t rows);
  // Makes the painted frame the previous one too. The old previous frame moves to `keptSlot`, unless that is -1.
  void finishFrame(int keptSlot);

  [[nodiscard]] RowIds& rowsOf(int reference, int tile) const {
    return rowsIn(pictures_[reference * size_.tiles + tile]);
  }
  [[nodiscard]] uint8_t* row(uint32_t id) const { return rows_.at(id); }
  void prefetchRow(uint32_t id) const { prefetchRows(row(id), 0, size_t{kTileSide} * wordBytes_, 1); }
  // Returns the address of a word. Its row goes on only as far as the edge of its tile.
  [[nodiscard]] uint8_t* at(int reference, uint32_t x, uint32_t y) const {
    const RowIds& rows = rowsOf(reference, static_cast<int>(y / kTileSide * size_.tilesX + x / kTileSide));
    return row(rows[y % kTileSide]) + size_t{x % kTileSide} * wordBytes_;
  }
  [[nodiscard]] int wordBytes() const { return wordBytes_; }
  [[nodiscard]] const PlaneSize& size() const { return size_; }

  // Returns a bit for each row of a tile of kThisFrame that may have changed since the last call for that tile. It may
  // be called for different tiles at once.
  uint64_t takeChangedRows(int tile);
  [[nodiscard]] bool hasChangedRows(int tile) const { return seen_[tile] != pictures_[tile]; }

  // These are called between frames.
  Snapshot snapshot();
  void restore(const Snapshot& snapshot) { pictures_ = *snapshot; }
  // Returns the memory that the pictures and all snapshots take together.
  uint64_t bytesInUse();

 private:
  [[nodiscard]] RowIds& rowsIn(uint32_t id) const { return *reinterpret_cast<RowIds*>(tiles_.at(id)); }
  [[nodiscard]] std::span<uint32_t> picture(int reference) {
    return std::span(pictures_).subspan(static_cast<size_t>(reference) * size_.tiles, size_.tiles);
  }
  // Returns the valid rows of the tile with this id, which is element `place` of a list like `pictures_`.
  [[nodiscard]] std::span<const uint32_t> validRows(uint32_t id, size_t place) const;
  void retain(uint32_t id, size_t place);
  void release(uint32_t id, size_t place);
  // Calls `visit` with each such place, in parallel for the columns of tiles.
  template <class Visit>
  void forPlaces(const Visit& visit);
  void collectGarbage();

  TaskGroup& group_;
  PlaneSize size_;
  int wordBytes_;
  size_t rowGrowth_;
  size_t tileGrowth_;
  RecordPool rows_;
  RecordPool tiles_{sizeof(RowIds)};
  std::vector<uint32_t> pictures_;  // the id of each tile of each reference, or kNoIndex
  std::vector<uint32_t> retained_;  // what `pictures_` was at the last collection
  std::vector<uint32_t> seen_;      // the id of each tile when takeChangedRows last saw it, or kNoIndex
  std::vector<Snapshot> snapshots_;
};

}  // namespace rdv::screen
