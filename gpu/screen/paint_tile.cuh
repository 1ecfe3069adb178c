#pragma once

#include "gpu/runtime/warp.cuh"
#include "gpu/screen/decode_step.h"

// A CUDA block paints one tile.
namespace rdv::screen {

inline constexpr int kPaintThreads = 256;

// The pictures of one plane while a frame is painted.
struct PlanePictures {
  uint8_t* current;
  const uint8_t* previous;
  const PlaneMemory& memory;
  uint32_t* followers;  // copies of the memory's, which stay in registers
  uint64_t* lessons;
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

  // From the previous frame, with the padding of rows.
  __device__ void copyTile(const Area& tile, uint8_t* to) const {
    const int chunks = kTileSide * wordBytes / static_cast<int>(sizeof(uint4));
    const auto place = [&](int pass) {
      const int i = static_cast<int>(threadIdx.x) + pass * kPaintThreads;
      return offset(tile.x, tile.y + min(i / chunks, tile.height - 1)) + i % chunks * sizeof(uint4);
    };
    std::array<uint4, 4> held;
#pragma unroll
    for (int pass = 0; pass < 4; ++pass) {
      if (pass < wordBytes) held[pass] = *reinterpret_cast<const uint4*>(previous + place(pass));
    }
#pragma unroll
    for (int pass = 0; pass < 4; ++pass) {
      if (pass < wordBytes) *reinterpret_cast<uint4*>(to + place(pass)) = held[pass];
    }
  }
};

// A thread has one column of one row of blocks, and so one base.
class TilePainter {
 public:
  struct Shared {
    Canvas words;  // a coded word's value, until it is rebuilt
    Canvas base;
    std::array<uint8_t, size_t{kTileSide} * (kTileSide + 4)> steps;
    int firstDiagonal;
    int lastDiagonal;
  };

  __device__ TilePainter(const PlanePictures& pictures, const PlaneTask& task, const PlaneSymbols& symbols, int index)
      : pictures_(pictures),
        task_(task),
        index_(index),
        tile_(task.rules.size.tile(index)),
        map_(symbols.maps[index]),
        detail_(symbols.details[index]),
        touched_(symbols.touched[index] != 0) {
    if (!touched_) return;
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i)
      covered_ |= static_cast<uint32_t>(symbols.covered[index][top() + i] >> x() & 1) << i;
  }

  // All but copies within the frame.
  __device__ __forceinline__ void paint(Shared& shared) const {
    const bool unchanged = map_.kind == TileKind::kUnchanged;
    if (unchanged && !touched_) {
      pictures_.copyTile(tile_, pictures_.current);
      return;
    }
    Column words{};
    loadBase(unchanged ? Base::still() : map_.bases[block()], words);
    if (map_.kind == TileKind::kMixed && __syncthreads_or(map_.cells[threadIdx.x % kCellsAcross]) != 0)
      rebuild(shared, words);
    if (covered_ != 0) loadCovered(false, words);
    store(~0U, words);
  }

  __device__ __forceinline__ void resolve() const {
    if (covered_ == 0) return;
    Column words{};
    store(loadCovered(true, words), words);
  }

 private:
  using Column = std::array<uint32_t, kBlockSide>;
  // What the wavefront does with a word: a Kind, or this plus a photo mode. Kind::kBase leaves it as it is.
  static constexpr int kPhotoStep = 8;

  static __device__ int x() { return static_cast<int>(threadIdx.x) % kTileSide; }
  static __device__ int top() { return static_cast<int>(threadIdx.x) / kTileSide * kBlockSide; }
  static __device__ int block() { return top() / kBlockSide * kBlocksAcross + x() / kBlockSide; }
  // With this stride the words of a diagonal lie in different banks.
  static __device__ int stepAt(int x, int y) { return y * (kTileSide + 4) + x; }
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

  // Returns which words it loaded.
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

  __device__ __forceinline__ void stage(Shared& shared, const Column& bases) const {
    const int mode = map_.modes[block()];
    const int count = rows();
    const FreshRule fresh(task_.rules.channels);
    int first = 2 * kTileSide;
    int last = 0;
#pragma unroll
    for (int i = 0; i < kBlockSide; ++i) {
      const int y = top() + i;
      uint32_t value = detail_.values[y * kTileSide + x()];
      const Kind kind = detail_.kinds[y * kTileSide + x()];
      const bool hidden = (covered_ >> i & 1) != 0;
      const bool coded = i < count && !hidden && (map_.cells[y / kCellSide] >> (x() / kCellSide) & 1) != 0;
      int step = mode == kClasses ? static_cast<int>(kind)
                 : mode == kRaw   ? static_cast<int>(Kind::kCovered)
                                  : kPhotoStep + mode;
      if (!coded) step = static_cast<int>(hidden && y > 0 ? Kind::kAbove : Kind::kBase);
      if (step == static_cast<int>(Kind::kFresh)) value = fresh.differences(value);
      shared.base.set(x(), y, bases[i]);
      shared.words.set(x(), y, coded && step != static_cast<int>(Kind::kBase) ? value : bases[i]);
      if (step == static_cast<int>(Kind::kCovered)) step = static_cast<int>(Kind::kBase);  // a raw word is whole
      shared.steps[stepAt(x(), y)] = static_cast<uint8_t>(step);
      if (step == static_cast<int>(Kind::kBase)) continue;
      first = min(first, x() + y);
      if (coded) last = x() + y;
    }
    if (threadIdx.x == 0) {
      shared.base.startMargin(bases[0]);
      shared.words.startMargin(bases[0]);
    }
    first = 2 * kTileSide - static_cast<int>(gpu::laneMost(2 * kTileSide - first));
    last = static_cast<int>(gpu::laneMost(last));
    if (threadIdx.x % gpu::kWarpLanes != 0) return;
    atomicMin(&shared.firstDiagonal, first);
    atomicMax(&shared.lastDiagonal, last);
  }

  // Without a branch but those that skip work, since a warp's words are of all kinds.
  template <int kCount>
  __device__ __forceinline__ void rebuildWord(Shared& shared, const Channels& channels, const FreshRule& fresh,
                                              int step, int column, int y) const {
    const int at = Canvas::at(column, y);
    const bool photo = step >= kPhotoStep;
    const Kind kind = photo ? Kind::kBase : static_cast<Kind>(step);
    const uint32_t slot = followerSlot(shared.words, at);
    uint32_t word = repeatedWord(kind, shared.words, at);
    const uint32_t follower = kind == Kind::kFollower ? pictures_.followers[slot] : 0;
    if (kind == Kind::kFresh) word = fresh.word(shared.words[at - 1], word);
    if (photo) word = wordOfResiduals<kCount>(channels, step - kPhotoStep, word, shared.words, shared.base, at);
    if (kind == Kind::kFollower) word = follower;
    shared.words.set(column, y, word);
  }

  __device__ __forceinline__ void teach(const Shared& shared, int y, uint32_t word) const {
    const int step = shared.steps[stepAt(x(), y)];
    if (step >= kPhotoStep || !isLiteral(static_cast<Kind>(step))) return;
    const auto order = static_cast<uint32_t>(index_ * kTileWords + y * kTileSide + x());
    uint64_t& lesson = pictures_.lessons[followerSlot(shared.words, Canvas::at(x(), y))];
    atomicMax(reinterpret_cast<unsigned long long*>(&lesson), uint64_t{order + 1} << 32 | word);
  }

  // A word needs only those to its left and above, so each diagonal is done at once, a thread for each row.
  template <int kCount>
  __device__ __forceinline__ void sweep(Shared& shared, const Channels channels) const {
    const FreshRule fresh(channels);
    const auto y = static_cast<int>(threadIdx.x);
    const auto stepOf = [&](int column) {
      return column >= 0 && column < kTileSide ? shared.steps[stepAt(column, y)] : 0;
    };
    const int last = shared.lastDiagonal - y;
    for (int column = shared.firstDiagonal - y, step = stepOf(column); column <= last; ++column) {
      const int next = stepOf(column + 1);
      if (step != static_cast<int>(Kind::kBase)) rebuildWord<kCount>(shared, channels, fresh, step, column, y);
      step = next;
      asm volatile("bar.sync 1, %0;" : : "n"(kTileSide) : "memory");  // of the sweeping threads alone
    }
  }

  __device__ __forceinline__ void rebuild(Shared& shared, Column& words) const {
    if (threadIdx.x == 0) shared.firstDiagonal = 2 * kTileSide, shared.lastDiagonal = 0;
    __syncthreads();
    stage(shared, words);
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
      teach(shared, top() + i, words[i]);
    }
  }

  const PlanePictures& pictures_;
  const PlaneTask& task_;
  int index_;
  Area tile_;
  const TileMap& map_;
  const TileDetail& detail_;
  bool touched_;
  uint32_t covered_ = 0;  // a bit for each word of the column
};

}  // namespace rdv::screen
