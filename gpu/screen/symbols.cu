#include "gpu/runtime/warp.cuh"
#include "gpu/screen/decode_step.h"

// All that needs no picture, for every frame of a step at once.
namespace rdv::screen {
namespace {

using gpu::kWarpLanes;

// A segment is one chain of dependent steps, and those in one warp take turns wherever they differ. So each has a warp
// to itself, until there are so many that the warps would take turns too.
constexpr int kWarpsPerSm = 96;
constexpr int kMaxSegmentsPerWarp = 16;
constexpr int kRectWarps = 8;
constexpr int kRectParts = 8;  // blocks that share a segment's rectangles
// A rectangle has one warp. But in a step with one of more words than this, each has all warps of its segment.
constexpr int kHugeRect = 1 << 15;

__device__ void report(const ScreenStep& step, const PlaneTask& task, Damage damage) {
  if (damage != Damage::kNone) atomicMax(&step.io.damage[task.frame], static_cast<uint32_t>(damage));
}

__device__ const uint8_t* packetOf(const ScreenStep& step, const PlaneTask& task) {
  return step.io.input + step.io.places[task.frame].at;
}

// The index of this thread's segment, or -1. A block is one warp, all of which draws the bytes into the cache.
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

__global__ void __launch_bounds__(kWarpLanes) readRectSegments(const __grid_constant__ ScreenStep step) {
  const int index = takeSegment(step, step.rectSegments, step.rectSegmentCount, 1);
  if (index < 0) return;
  const SegmentTask segment = step.rectSegments[index];
  const PlaneTask& task = step.tasks[segment.task];
  uint64_t area = 0;
  report(step, task,
         readRects(task.rules, step.tables[task.tables], segment, packetOf(step, task), step.rects + task.firstRect,
                   area));
  gpu::atomicAdd64(&step.counters->rectAreas[segment.task], area);
}

__global__ void __launch_bounds__(kWarpLanes) readTileSegments(const __grid_constant__ ScreenStep step, int perWarp) {
  extern __shared__ ContextRows rows[];
  const int index = takeSegment(step, step.tileSegments, step.tileSegmentCount, perWarp);
  if (index < 0) return;
  const SegmentTask segment = step.tileSegments[index];
  const PlaneTask& task = step.tasks[segment.task];
  report(step, task,
         readTiles(task.rules, step.tables[task.tables], step.colours + task.palette, segment, packetOf(step, task),
                   step.symbolsOf(task), rows[threadIdx.x]));
}

// A word of a plane's symbols.
struct WordRef {
  const PlaneSymbols& symbols;
  int tile;
  int x;
  int y;

  __device__ WordRef(const PlaneSymbols& all, const PlaneSize& size, int planeX, int planeY)
      : symbols(all), tile(size.tileAt(planeX, planeY)), x(planeX % kTileSide), y(planeY % kTileSide) {}

  [[nodiscard]] __device__ uint32_t& value() const { return symbols.details[tile].values[y * kTileSide + x]; }
  [[nodiscard]] __device__ Kind& kind() const { return symbols.details[tile].kinds[y * kTileSide + x]; }
  [[nodiscard]] __device__ bool waits() const {
    return (symbols.covered[tile][y] >> x & 1) != 0 && static_cast<int>(kind()) == kThisFrame;
  }
};

// Passes over the words of all rectangles. A word's value holds the number of the last rectangle over it, then its
// link.
enum class Pass : uint8_t { kCover, kOwn, kLink, kChase };

// Other threads shorten the same chains meanwhile. Any link that is read, old or new, leads to the same end.
__device__ bool chase(const PlaneSymbols& symbols, const PlaneSize& size, const WordRef& spot) {
  const auto shared = [](const WordRef& of) -> volatile uint32_t& { return of.value(); };
  uint32_t link = shared(spot);
  for (int hop = 0; hop < kHopsPerRound; ++hop) {
    const WordRef source(symbols, size, linkX(link), linkY(link));
    if (!source.waits()) return true;
    link = shared(source);
    shared(spot) = link;
  }
  return false;
}

template <Pass kPass>
__global__ void __launch_bounds__(kRectWarps* kWarpLanes)
    passOverRects(const __grid_constant__ ScreenStep step, int round) {
  if (kPass == Pass::kChase && round > 0 && step.counters->unfinishedAfter[round - 1] == 0) return;
  const SegmentTask segment = step.rectSegments[blockIdx.x];
  const PlaneTask& task = step.tasks[segment.task];
  const PlaneSize size = task.rules.size;
  if (isTooLarge(size, step.counters->rectAreas[segment.task])) {
    report(step, task, Damage::kValue);
    return;
  }
  if (step.io.damage[task.frame] != 0) return;
  const PlaneSymbols symbols = step.symbolsOf(task);
  constexpr int kThreads = kRectParts * kRectWarps * kWarpLanes;
  const auto thread = static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x);
  const bool together = kPass != Pass::kCover && step.counters->hasHugeRect != 0;
  const int lanes = together ? kThreads : kWarpLanes;
  for (uint32_t i = together ? 0 : thread / kWarpLanes; i < segment.count; i += together ? 1 : kThreads / kWarpLanes) {
    const uint32_t number = segment.first + i;
    const Rect rect = step.rects[task.firstRect + number];
    if (kPass == Pass::kChase && rect.vector.reference != kThisFrame) continue;
    if (kPass == Pass::kCover && rect.width * rect.height > kHugeRect) step.counters->hasHugeRect = 1;
    for (int at = thread & (lanes - 1); at < rect.width * rect.height; at += lanes) {
      const int x = rect.x + at % rect.width;
      const int y = rect.y + at / rect.width;
      const WordRef spot(symbols, size, x, y);
      if constexpr (kPass == Pass::kCover) {
        spot.value() = 0;
        if (x != rect.x && spot.x != 0) continue;
        symbols.touched[spot.tile] = 1;
        atomicOr(reinterpret_cast<unsigned long long*>(&symbols.covered[spot.tile][spot.y]),
                 bitRange(spot.x, min(spot.x + rect.x + rect.width - x, kTileSide)));
      } else if constexpr (kPass == Pass::kOwn) {
        atomicMax(&spot.value(), number);
      } else if constexpr (kPass == Pass::kLink) {
        if (spot.value() != number) continue;
        spot.kind() = static_cast<Kind>(rect.vector.reference);
        spot.value() = linkTo(x + rect.vector.dx, y + rect.vector.dy);
      } else if (spot.waits() && !chase(symbols, size, spot)) {
        step.counters->unfinishedAfter[round] = 1;
      }
    }
  }
}

template <Pass kPass>
void launchPass(const ScreenStep& step, const gpu::Stream& stream, int round = 0) {
  passOverRects<kPass>
      <<<dim3(step.rectSegmentCount, kRectParts), kRectWarps * kWarpLanes, 0, stream.get()>>>(step, round);
}

}  // namespace

void launchSymbols(const ScreenStep& step, size_t steps, const gpu::Stream& stream) {
  if (step.rectSegmentCount != 0) {
    readRectSegments<<<step.rectSegmentCount, kWarpLanes, 0, stream.get()>>>(step);
    launchPass<Pass::kCover>(step, stream);
    launchPass<Pass::kOwn>(step, stream);
    launchPass<Pass::kLink>(step, stream);
    for (int round = 0; round < kChaseRounds; ++round) launchPass<Pass::kChase>(step, stream, round);
  }
  if (step.tileSegmentCount != 0) {
    const int warps = divideUp(gpu::multiprocessors() * kWarpsPerSm, static_cast<int>(steps));
    const int perWarp = min(divideUp(step.tileSegmentCount, warps), kMaxSegmentsPerWarp);
    readTileSegments<<<divideUp(step.tileSegmentCount, perWarp), kWarpLanes, perWarp * sizeof(ContextRows),
                       stream.get()>>>(step, perWarp);
  }
  gpu::checkLaunch();
}

}  // namespace rdv::screen
