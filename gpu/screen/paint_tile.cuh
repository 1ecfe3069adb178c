#pragma once

#include "gpu/runtime/warp.cuh"
#include "gpu/screen/decode_step.h"

// Paints one tile with one CUDA thread block, for the kernels of paint.cu. Each thread holds a column of 16 words in
// registers, and loads their base and their block copies.
//
// A coded word depends on its neighbours to the left and above, so a tile with coded words goes through shared memory
// and is rebuilt as a wavefront: one anti-diagonal after another, with a thread for each row. The rules are those of
// codec/screen/format/pixel_rules.h.
namespace rdv::screen {

inline constexpr int kPaintThreads = 256;

// The pictures of one plane while a frame is painted.
struct PlanePictures {
  uint8_t* current;
  const uint8_t* previous;
  const PlaneMemory& memory;
  uint32_t* colourCache;  // This and the next repeat those of `memory`, so that they stay in registers.
  uint64_t* cacheUpdates;
  uint32_t stride;
  int wordBytes;

  [[nodiscard]] __device__ const uint8_t* of(uint32_t reference) const {
    return reference == kThisFrame       ? current
           : reference == kPreviousFrame ? previous
                                         : memory.slots[reference - kFirstSlot];
  }
  [[nodiscard]] __device__ size_t offset(int x, int y) const {
    return static_cast<size_t>(y) * stride + static_cast<size_t>(x * wordBytes);
  }

  [[nodiscard]] __device__ uint32_t load(uint32_t reference, int x, int y) const {
    const uint8_t* at = of(reference) + offset(x, y);
    return wordBytes == 4   ? *reinterpret_cast<const uint32_t*>(at)
           : wordBytes == 2 ? *reinterpret_cast<const uint16_t*>(at)
                            : *at;
  }
  __device__ void store(int x, int y, uint32_t word) const {
    uint8_t* at = current + offset(x, y);
    if (wordBytes == 4) {
      *reinterpret_cast<uint32_t*>(at) = word;
    } else if (wordBytes == 2) {
      *reinterpret_cast<uint16_t*>(at) = static_cast<uint16_t>(word);
    } else {
      *at = static_cast<uint8_t>(word);
    }
  }

  // Copies a tile of the previous frame, with the padding of its rows. All loads are issued before the first store.
  __device__ void copyTile(const Region& tile, uint8_t* to) const {
    const int chunks = kTileSide * wordBytes / static_cast<int>(sizeof(uint4));
    const auto place = [&](int part) {
      const int i = static_cast<int>(threadIdx.x) + part * kPaintThreads;
      return offset(tile.x, tile.y + min(i / chunks, tile.height - 1)) + i % chunks * sizeof(uint4);
    };
    std::array<uint4, 4> held;
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      if (part < wordBytes) held[part] = *reinterpret_cast<const uint4*>(previous + place(part));
    }
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      if (part < wordBytes) *reinterpret_cast<uint4*>(to + place(part)) = held[part];
    }
  }
};

// Each thread has one column of one block, and therefore one base.
class TilePainter {
 public:
  struct Shared {
    Canvas words;  // A coded word holds its symbol's value until it is rebuilt.
    Canvas base;
    std::array<uint8_t, size_t{kTileSide} * (kTileSide + 4)> operations;  // see kPhotoOperation
    int firstDiagonal;  // The wavefront covers only this range of x + y.
    int lastDiagonal;
  };

  __device__ TilePainter(const PlanePictures& pictures, const PlaneTask& task, const PlaneSymbols& symbols, int index)
      : pictures_(pictures),
        task_(task),
        index_(index),
        tile_(task.rules.size.tile(index)),
        map_(symbols.maps[index]),
        detail_(symbols.details[index]) {
    if (symbols.touched[index] == 0) return;
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i)
      covered_ |= static_cast<uint32_t>(symbols.covered[index][top() + i] >> x() & 1) << i;
  }

  // Paints everything but the block copies within the frame.
  __device__ __forceinline__ void paint(Shared& shared) const {
    Column words{};
    loadBase(map_.kind == TileKind::kUnchanged ? Base::still() : map_.bases[block()], words);
    if (map_.kind == TileKind::kMixed && __syncthreads_or(map_.cells[threadIdx.x % kCellsAcross]) != 0)
      rebuild(shared, words);
    if (covered_ != 0) loadCovered(false, words);
    store(~0U, words);
  }

  // Paints the block copies within the frame. All tiles must have been painted.
  __device__ __forceinline__ void paintCopiesWithinFrame() const {
    if (covered_ == 0) return;
    Column words{};
    store(loadCovered(true, words), words);
  }

 private:
  using Column = std::array<uint32_t, kBlockSide>;
  // The wavefront has an operation for each word: a WordKind, or this plus a photo mode. WordKind::kBase leaves the
  // word as it is.
  static constexpr int kPhotoOperation = 8;

  static __device__ int x() { return static_cast<int>(threadIdx.x) % kTileSide; }
  static __device__ int top() { return static_cast<int>(threadIdx.x) / kTileSide * kBlockSide; }
  static __device__ int block() { return top() / kBlockSide * kBlocksAcross + x() / kBlockSide; }
  // With this stride, the words of a diagonal lie in different banks of shared memory.
  static __device__ int operationIndex(int x, int y) { return y * (kTileSide + 4) + x; }
  [[nodiscard]] __device__ int rows() const { return x() < tile_.width ? min(tile_.height - top(), kBlockSide) : 0; }

  __device__ __forceinline__ void loadBase(Base base, Column& words) const {
    const int count = rows();
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i) {
      if (i >= count) continue;
      words[i] = base.isFill()
                     ? base.value
                     : pictures_.load(base.reference, tile_.x + x() + base.dx(), tile_.y + top() + i + base.dy());
    }
  }

  // Loads the covered words that come from this frame, or those from other frames. Returns a bit for each that it
  // loaded.
  __device__ __forceinline__ uint32_t loadCovered(bool withinFrame, Column& words) const {
    Column links;
    Column references;
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i) {
      links[i] = detail_.values[(top() + i) * kTileSide + x()];
      references[i] = static_cast<uint32_t>(detail_.kinds[(top() + i) * kTileSide + x()]);
    }
    uint32_t loaded = 0;
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i) {
      if ((covered_ >> i & 1) == 0 || (references[i] == kThisFrame) != withinFrame) continue;
      words[i] = pictures_.load(references[i], linkX(links[i]), linkY(links[i]));
      loaded |= 1U << i;
    }
    return loaded;
  }

  __device__ __forceinline__ void store(uint32_t which, const Column& words) const {
    const int count = rows();
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i) {
      if (i < count && (which >> i & 1) != 0) pictures_.store(tile_.x + x(), tile_.y + top() + i, words[i]);
    }
  }

  // Fills shared memory with the column's bases, values and operations, and widens the range of diagonals to hold them.
  __device__ __forceinline__ void prepareWavefront(Shared& shared, const Column& bases) const {
    const int mode = map_.modes[block()];
    const int count = rows();
    const FreshRule fresh(task_.rules.channels);
    int first = 2 * kTileSide;
    int last = 0;
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i) {
      const int y = top() + i;
      uint32_t value = detail_.values[y * kTileSide + x()];
      const WordKind kind = detail_.kinds[y * kTileSide + x()];
      const bool hidden = (covered_ >> i & 1) != 0;
      const bool coded = i < count && !hidden && (map_.cells[y / kCellSide] >> (x() / kCellSide) & 1) != 0;
      int operation = mode == kClasses ? static_cast<int>(kind)
                      : mode == kRaw   ? static_cast<int>(WordKind::kCovered)
                                       : kPhotoOperation + mode;
      // The stand-in for a covered word is the word above it.
      if (!coded) operation = static_cast<int>(hidden && y > 0 ? WordKind::kAbove : WordKind::kBase);
      if (operation == static_cast<int>(WordKind::kFresh)) value = fresh.differences(value);
      shared.base.set(x(), y, bases[i]);
      shared.words.set(x(), y, coded && operation != static_cast<int>(WordKind::kBase) ? value : bases[i]);
      if (operation == static_cast<int>(WordKind::kCovered))
        operation = static_cast<int>(WordKind::kBase);  // A raw word is final.
      shared.operations[operationIndex(x(), y)] = static_cast<uint8_t>(operation);
      if (operation == static_cast<int>(WordKind::kBase)) continue;
      first = min(first, x() + y);
      if (coded) last = x() + y;
    }
    if (threadIdx.x == 0) {
      shared.base.startMargin(bases[0]);
      shared.words.startMargin(bases[0]);
    }
    first = 2 * kTileSide - static_cast<int>(gpu::warpMax(2 * kTileSide - first));
    last = static_cast<int>(gpu::warpMax(last));
    if (threadIdx.x % gpu::kWarpLanes != 0) return;
    atomicMin(&shared.firstDiagonal, first);
    atomicMax(&shared.lastDiagonal, last);
  }

  // The words of a warp are of all kinds, so this branches only to skip work.
  template <int kCount>
  __device__ __forceinline__ void rebuildWord(Shared& shared, const Channels& channels, const FreshRule& fresh,
                                              int operation, int column, int y) const {
    const int at = Canvas::at(column, y);
    const bool photo = operation >= kPhotoOperation;
    const WordKind kind = photo ? WordKind::kBase : static_cast<WordKind>(operation);
    const uint32_t cacheIndex = colourCacheIndex(shared.words, at);
    uint32_t word = repeatedWord(kind, shared.words, at);
    const uint32_t cached = kind == WordKind::kCachedColour ? pictures_.colourCache[cacheIndex] : 0;
    if (kind == WordKind::kFresh) word = fresh.word(shared.words[at - 1], word);
    if (const int mode = operation - kPhotoOperation; photo) {
      word =
          reconstructWord<kCount>(channels, predictorOf(mode), isOverBase(mode), word, shared.words, shared.base, at);
    }
    if (kind == WordKind::kCachedColour) word = cached;
    shared.words.set(column, y, word);
  }

  // Records a literal's update of the context colour cache. The atomic maximum keeps the last in the format's order.
  __device__ __forceinline__ void recordCacheUpdate(const Shared& shared, int y, uint32_t word) const {
    const int operation = shared.operations[operationIndex(x(), y)];
    if (operation >= kPhotoOperation || !isLiteral(static_cast<WordKind>(operation))) return;
    const auto order = static_cast<uint32_t>(index_ * kTileWords + y * kTileSide + x());
    uint64_t& update = pictures_.cacheUpdates[colourCacheIndex(shared.words, Canvas::at(x(), y))];
    atomicMax(reinterpret_cast<unsigned long long*>(&update), uint64_t{order + 1} << 32 | word);
  }

  // Runs the wavefront. A word needs only those to its left and above, so each diagonal is rebuilt at once.
  template <int kCount>
  __device__ __forceinline__ void sweep(Shared& shared, const Channels channels) const {
    const FreshRule fresh(channels);
    const auto y = static_cast<int>(threadIdx.x);
    const auto operationAt = [&](int column) {
      return column >= 0 && column < kTileSide ? shared.operations[operationIndex(column, y)] : 0;
    };
    const int last = shared.lastDiagonal - y;
    for (int column = shared.firstDiagonal - y, operation = operationAt(column); column <= last; ++column) {
      const int next = operationAt(column + 1);
      if (operation != static_cast<int>(WordKind::kBase))
        rebuildWord<kCount>(shared, channels, fresh, operation, column, y);
      operation = next;
      asm volatile("bar.sync 1, %0;" : : "n"(kTileSide) : "memory");  // Only the sweeping threads take part.
    }
  }

  __device__ __forceinline__ void rebuild(Shared& shared, Column& words) const {
    if (threadIdx.x == 0) shared.firstDiagonal = 2 * kTileSide, shared.lastDiagonal = 0;
    __syncthreads();
    prepareWavefront(shared, words);
    __syncthreads();
    if (const Channels& channels = task_.rules.channels; threadIdx.x < kTileSide) {
      channels.areRgbBytes() ? sweep<3>(shared, Channels::ofRgbBytes(channels.constants))
      : channels.count <= 1  ? sweep<1>(shared, channels)
      : channels.count <= 3  ? sweep<3>(shared, channels)
                             : sweep<kMaxComponents>(shared, channels);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i) {
      words[i] = shared.words[Canvas::at(x(), top() + i)];
      recordCacheUpdate(shared, top() + i, words[i]);
    }
  }

  const PlanePictures& pictures_;
  const PlaneTask& task_;
  int index_;
  Region tile_;
  const TileMap& map_;
  const TileDetail& detail_;
  uint32_t covered_ = 0;  // a bit for each word of the column
};

}  // namespace rdv::screen
