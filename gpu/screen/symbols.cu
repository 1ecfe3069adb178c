#include "gpu/runtime/warp.cuh"
#include "gpu/screen/decode_step.h"
#include "gpu/screen/photo_reader.cuh"

// The GPU decoder's kernels that need no picture, which launchSymbols in decode_step.h starts for all frames of a step
// at once. A thread decodes each segment, with the same code as the CPU. The segments of block copies come first, since
// the contexts of tile segments depend on which words are covered.
//
// In between, four passes over the covered words resolve the block copies. Chains of copies within a frame are
// shortened by pointer jumping, so that painting needs only one load for each word.
namespace rdv::screen {
namespace {

using gpu::kWarpLanes;

// Decoding a segment is one serial chain, and the threads of a warp take turns wherever they diverge. So each segment
// has a warp to itself, until there are so many that the warps would have to take turns too.
constexpr int kWarpsPerSm = 96;
constexpr int kMaxSegmentsPerWarp = 16;
constexpr int kMinFilmSegments = 128;  // A step with more for each frame is taken for film.
constexpr int kCopyWarps = 8;
constexpr int kCopyParts = 8;  // the thread blocks that share a segment's block copies
// Each block copy normally has one warp. If any in the step has more words than this, all warps of a segment work on
// each of its copies together.
constexpr int kHugeCopy = 1 << 15;

__device__ void report(const ScreenStep& step, const PlaneTask& task, Damage damage) {
  if (damage != Damage::kNone) atomicMax(&step.io.damage[task.frame], static_cast<uint32_t>(damage));
}

__device__ const uint8_t* packetOf(const ScreenStep& step, const PlaneTask& task) {
  return step.io.input + step.io.places[task.frame].at;
}

// Returns the index of this thread's segment, or -1. A thread block is one warp, and all its lanes help to prefetch the
// bytes of its segments.
__device__ int takeSegment(const ScreenStep& step, const SegmentTask* segments, int count, int perWarp) {
  constexpr uint32_t kSectorBytes = 32;
  const int first = static_cast<int>(blockIdx.x) * perWarp;
  const int end = min(first + perWarp, count);
  for (int index = first; index < end; ++index) {
    const uint8_t* bytes = packetOf(step, step.tasks[segments[index].task]) + segments[index].at;
    for (uint32_t at = threadIdx.x * kSectorBytes; at < segments[index].bytes; at += kWarpLanes * kSectorBytes) {
      asm volatile("prefetch.global.L1 [%0];" : : "l"(bytes + at));
    }
  }
  const int own = first + static_cast<int>(threadIdx.x);
  return own < end ? own : -1;
}

__global__ void __launch_bounds__(kWarpLanes) readCopySegments(const __grid_constant__ ScreenStep step) {
  const int index = takeSegment(step, step.copySegments, step.copySegmentCount, 1);
  if (index < 0) return;
  const SegmentTask segment = step.copySegments[index];
  const PlaneTask& task = step.tasks[segment.task];
  uint64_t area = 0;
  report(step, task,
         readCopies(task.rules, step.tables[task.tables], segment, packetOf(step, task), step.copies + task.firstCopy,
                    area));
  gpu::atomicAdd64(&step.counters->copyAreas[segment.task], area);
}

__device__ TileSegmentReader openSegment(const ScreenStep& step, const SegmentTask& segment) {
  const PlaneTask& task = step.tasks[segment.task];
  return {task.rules, step.tables[task.tables], step.colours + task.palette,
          segment,    packetOf(step, task),     step.symbolsOf(task)};
}

__global__ void __launch_bounds__(kWarpLanes) readTileSegments(const __grid_constant__ ScreenStep step, int perWarp) {
  extern __shared__ ContextRows rows[];
  const int index = takeSegment(step, step.tileSegments, step.tileSegmentCount, perWarp);
  if (index < 0) return;
  const SegmentTask segment = step.tileSegments[index];
  TileSegmentReader reader = openSegment(step, segment);
  while (reader.findWords()) reader.readWords(rows[threadIdx.x]);
  report(step, step.tasks[segment.task], reader.damage());
}

// The same for film, with a segment for each lane. The lanes meet before the words of each tile.
__global__ void __launch_bounds__(kWarpLanes) readFilmSegments(const __grid_constant__ ScreenStep step) {
  const int index = takeSegment(step, step.tileSegments, step.tileSegmentCount, kWarpLanes);
  const uint32_t lanes = __ballot_sync(gpu::kAllLanes, index >= 0);
  if (index < 0) return;
  const SegmentTask segment = step.tileSegments[index];
  const PlaneTask& task = step.tasks[segment.task];
  const Channels channels = task.rules.channels;
  TileSegmentReader reader = openSegment(step, segment);
  for (bool more = reader.findWords(); __any_sync(lanes, more); more = more && reader.findWords()) {
    const bool lockstep = more && channels.count > 0 && reader.hasOnlyWholePhotoCells(task.rules.size);
    // Lanes of different planes may have different channels, and then take different paths.
    const uint32_t alike = __match_any_sync(lanes, !lockstep ? -1 : channels.areRgbBytes() ? 0 : channels.count);
    if (lockstep) {
      withFixedChannels(channels, [&](const Channels fixed, auto count) {
        readPhotoTile<count()>(reader, fixed, task.rules.size.tile(reader.tile()).height, alike);
      });
    } else if (more) {
      ContextRows rows;
      reader.readWords(rows);
    }
  }
  report(step, task, reader.damage());
}

// Refers to the symbols of one word of a plane.
struct WordRef {
  const PlaneSymbols& symbols;
  int tile;
  int x;
  int y;

  __device__ WordRef(const PlaneSymbols& all, const PlaneSize& size, int planeX, int planeY)
      : symbols(all), tile(size.tileAt(planeX, planeY)), x(planeX % kTileSide), y(planeY % kTileSide) {}

  [[nodiscard]] __device__ uint32_t& value() const { return symbols.details[tile].values[y * kTileSide + x]; }
  [[nodiscard]] __device__ WordKind& kind() const { return symbols.details[tile].kinds[y * kTileSide + x]; }
  // Returns whether the word is copied from its own frame.
  [[nodiscard]] __device__ bool copiesWithinFrame() const {
    return (symbols.covered[tile][y] >> x & 1) != 0 && static_cast<int>(kind()) == kThisFrame;
  }
};

// The passes over the words of all block copies. Where copies overlap, the last one owns the word.
enum class CopyPass : uint8_t {
  kCover,  // marks the word as covered, and clears its value
  kOwn,    // sets the value to the number of the last copy over the word
  kLink,   // lets that copy replace the number by a link to the source
  kChase,  // follows links within the frame to the end of their chain
};

// Shortens the word's link, and returns whether it has reached the end of its chain. Other threads shorten the same
// chains meanwhile, which is safe because an old link and a new one lead to the same end.
__device__ bool chase(const PlaneSymbols& symbols, const PlaneSize& size, const WordRef& word) {
  const auto volatileValue = [](const WordRef& of) -> volatile uint32_t& { return of.value(); };
  uint32_t link = volatileValue(word);
  for (int hop = 0; hop < kHopsPerRound; ++hop) {
    const WordRef source(symbols, size, linkX(link), linkY(link));
    if (!source.copiesWithinFrame()) return true;
    link = volatileValue(source);
    volatileValue(word) = link;
  }
  return false;
}

template <CopyPass kPass>
__global__ void __launch_bounds__(kCopyWarps* kWarpLanes)
    passOverCopies(const __grid_constant__ ScreenStep step, int round) {
  if (kPass == CopyPass::kChase && round > 0 && step.counters->unfinishedAfter[round - 1] == 0) return;
  const SegmentTask segment = step.copySegments[blockIdx.x];
  const PlaneTask& task = step.tasks[segment.task];
  const PlaneSize size = task.rules.size;
  if (isTooLarge(size, step.counters->copyAreas[segment.task])) {
    report(step, task, Damage::kValue);
    return;
  }
  if (step.io.damage[task.frame] != 0) return;
  const PlaneSymbols symbols = step.symbolsOf(task);
  constexpr int kThreads = kCopyParts * kCopyWarps * kWarpLanes;
  const auto thread = static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x);
  const bool together = kPass != CopyPass::kCover && step.counters->hasHugeCopy != 0;
  const int lanes = together ? kThreads : kWarpLanes;
  for (uint32_t i = together ? 0 : thread / kWarpLanes; i < segment.count; i += together ? 1 : kThreads / kWarpLanes) {
    const uint32_t number = segment.first + i;
    const BlockCopy copy = step.copies[task.firstCopy + number];
    if (kPass == CopyPass::kChase && copy.vector.reference != kThisFrame) continue;
    if (kPass == CopyPass::kCover && copy.width * copy.height > kHugeCopy) step.counters->hasHugeCopy = 1;
    for (int at = thread & (lanes - 1); at < copy.width * copy.height; at += lanes) {
      const int x = copy.x + at % copy.width;
      const int y = copy.y + at / copy.width;
      const WordRef word(symbols, size, x, y);
      if constexpr (kPass == CopyPass::kCover) {
        word.value() = 0;
        if (x != copy.x && word.x != 0) continue;
        symbols.touched[word.tile] = 1;
        atomicOr(reinterpret_cast<unsigned long long*>(&symbols.covered[word.tile][word.y]),
                 bitRange(word.x, min(word.x + copy.x + copy.width - x, kTileSide)));
      } else if constexpr (kPass == CopyPass::kOwn) {
        atomicMax(&word.value(), number);
      } else if constexpr (kPass == CopyPass::kLink) {
        if (word.value() != number) continue;
        word.kind() = static_cast<WordKind>(copy.vector.reference);
        word.value() = linkTo(x + copy.vector.dx, y + copy.vector.dy);
      } else if (word.copiesWithinFrame() && !chase(symbols, size, word)) {
        step.counters->unfinishedAfter[round] = 1;
      }
    }
  }
}

template <CopyPass kPass>
void launchPass(const ScreenStep& step, const gpu::Stream& stream, int round = 0) {
  passOverCopies<kPass>
      <<<dim3(step.copySegmentCount, kCopyParts), kCopyWarps * kWarpLanes, 0, stream.get()>>>(step, round);
}

}  // namespace

void launchSymbols(const ScreenStep& step, size_t steps, const gpu::Stream& stream) {
  if (step.copySegmentCount != 0) {
    readCopySegments<<<step.copySegmentCount, kWarpLanes, 0, stream.get()>>>(step);
    launchPass<CopyPass::kCover>(step, stream);
    launchPass<CopyPass::kOwn>(step, stream);
    launchPass<CopyPass::kLink>(step, stream);
    for (int round = 0; round < kChaseRounds; ++round) launchPass<CopyPass::kChase>(step, stream, round);
  }
  if (step.tileSegmentCount != 0) {
    const int warps = divideUp(gpu::multiprocessorCount() * kWarpsPerSm, static_cast<int>(steps));
    const int perWarp = min(divideUp(step.tileSegmentCount, warps), kMaxSegmentsPerWarp);
    if (perWarp > 1 && step.tileSegmentCount > kMinFilmSegments * step.io.count) {
      readFilmSegments<<<divideUp(step.tileSegmentCount, kWarpLanes), kWarpLanes, 0, stream.get()>>>(step);
    } else {
      readTileSegments<<<divideUp(step.tileSegmentCount, perWarp), kWarpLanes, perWarp * sizeof(ContextRows),
                         stream.get()>>>(step, perWarp);
    }
  }
  gpu::checkLaunch();
}

}  // namespace rdv::screen
