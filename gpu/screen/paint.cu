#include <cooperative_groups.h>

#include <algorithm>

#include "gpu/screen/paint_tile.cuh"

// The GPU decoder's painting kernels, which the launchers of decode_step.h start. A frame is painted in two phases. The
// first paints all tiles at once (paint_tile.cuh). The second does what needs the whole picture: the block copies
// within the frame, the kept reference slot and the updates of the context colour cache.
//
// paintTiles and finishFrame are one phase each. paintStep is a resident kernel that runs both for all frames, with
// grid-wide barriers between them. That is 4 to 8% slower for a single decoder, but faster for many.
namespace rdv::screen {
namespace {

constexpr int kBlocksPerSm = 4;
constexpr int kCacheEntriesPerThread = 4;
// The resident kernels of eight decoders then fit the GPU together.
constexpr int kSmsPerResidentBlock = 2;

__device__ PlanePictures picturesOf(const ScreenStep& step, int frame, int plane) {
  const PlaneGeometry& geometry = step.geometry.plane[plane];
  const auto pictureOf = [&](int of) { return step.io.pictures + step.io.places[of].picture * step.geometry.bytes; };
  uint8_t* current = pictureOf(frame);
  const uint8_t* previous = frame == 0 ? step.io.before : pictureOf(frame - 1);
  return {current + geometry.offset,      previous + geometry.offset,      step.planes[plane],
          step.planes[plane].colourCache, step.planes[plane].cacheUpdates, geometry.stride,
          geometry.layout.wordBytes};
}

// Returns null for a plane that the frame leaves unchanged.
__device__ const PlaneTask* taskOf(const ScreenStep& step, int frame, int plane) {
  const int task = step.taskOfPlane[frame * step.geometry.planes + plane];
  return task < 0 ? nullptr : &step.tasks[task];
}

__device__ bool isUnchanged(const ScreenStep& step, int frame, int plane, int tile) {
  const PlaneTask* task = taskOf(step, frame, plane);
  if (task == nullptr) return true;
  const PlaneSymbols symbols = step.symbolsOf(*task);
  return symbols.maps[tile].kind == TileKind::kUnchanged && symbols.touched[tile] == 0;
}

// Returns whether the frame's picture still holds the frame before last, and the tile has not changed since.
__device__ bool isInPlace(const ScreenStep& step, int frame, int plane, int tile) {
  return frame >= 2 && step.io.places[frame].picture == step.io.places[frame - 2].picture &&
         isUnchanged(step, frame - 1, plane, tile) && isUnchanged(step, frame, plane, tile);
}

// From Hopper on, programmatic dependent launch lets a kernel start while the one before it runs, and read the step's
// symbols meanwhile. Every thread must call this before it touches anything else.
__device__ void awaitKernelBefore() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

// A tile of one plane, given by its index among the tiles of all planes.
struct TilePlace {
  __device__ TilePlace(const ScreenStep& step, int index)
      : plane(step.geometry.planeOf(index)), tile(index - step.geometry.plane[plane].firstTile) {}

  int plane;
  int tile;
};

enum class TileWork : uint8_t { kNone, kCopy, kPaint };

__device__ TileWork workOn(const ScreenStep& step, int frame, TilePlace place) {
  if (step.io.damage[frame] != 0 || isInPlace(step, frame, place.plane, place.tile)) return TileWork::kNone;
  return isUnchanged(step, frame, place.plane, place.tile) ? TileWork::kCopy : TileWork::kPaint;
}

// Does the work on one tile. `await` is called before anything but the step's symbols is read.
template <class Await>
__device__ __forceinline__ void paintTile(const ScreenStep& step, int frame, TilePlace place, TileWork work,
                                          TilePainter::Shared& shared, const Await& await) {
  const PlanePictures pictures = picturesOf(step, frame, place.plane);
  if (work == TileWork::kPaint) {
    const PlaneTask& task = *taskOf(step, frame, place.plane);
    const TilePainter painter(pictures, task, step.symbolsOf(task), place.tile);
    await();
    painter.paint(shared);
    return;
  }
  await();
  if (work == TileWork::kCopy)
    pictures.copyTile(PlaneSize::of(step.geometry.plane[place.plane]).tile(place.tile), pictures.current);
}

__global__ void __launch_bounds__(kPaintThreads, kBlocksPerSm)
    paintTiles(const __grid_constant__ ScreenStep step, int frame) {
  __shared__ TilePainter::Shared shared;
  const TilePlace place(step, static_cast<int>(blockIdx.x));
  paintTile(step, frame, place, workOn(step, frame, place), shared, [] { awaitKernelBefore(); });
}

// Applies the frame's updates, or clears the cache instead if a key frame follows. A thread loads several entries
// before it stores any, so that it waits for memory only once.
__device__ void updateColourCache(const PlaneMemory& memory, bool clear) {
  constexpr size_t kRound = size_t{kCacheEntriesPerThread} * kPaintThreads;
  for (size_t first = blockIdx.x * kRound + threadIdx.x; first < kColourCacheSize; first += gridDim.x * kRound) {
    std::array<uint64_t, kCacheEntriesPerThread> updates;
#pragma unroll
    for (int i = 0; i < kCacheEntriesPerThread; ++i) updates[i] = memory.cacheUpdates[first + i * kPaintThreads];
#pragma unroll
    for (int i = 0; i < kCacheEntriesPerThread; ++i) {
      const size_t cacheIndex = first + i * kPaintThreads;
      if (updates[i] != 0) memory.cacheUpdates[cacheIndex] = 0;
      if (updates[i] != 0 || clear) memory.colourCache[cacheIndex] = clear ? 0 : static_cast<uint32_t>(updates[i]);
    }
  }
}

// Does what needs the whole picture. With frame -1, it only clears the colour cache if the step starts with a key
// frame.
__device__ __forceinline__ void finish(const ScreenStep& step, int frame, bool painted) {
  const bool keyFollows = frame + 1 < step.io.count && step.io.places[frame + 1].kind == FrameKind::kKey;
  for (int plane = 0; plane < step.geometry.planes; ++plane) {
    const PlaneTask* task = painted ? taskOf(step, frame, plane) : nullptr;
    if (keyFollows || task != nullptr) updateColourCache(step.planes[plane], keyFollows);
    if (task == nullptr || (task->copies == 0 && task->keptSlot < 0)) continue;
    const PlanePictures pictures = picturesOf(step, frame, plane);
    for (auto tile = static_cast<int>(blockIdx.x); tile < task->rules.size.tiles; tile += static_cast<int>(gridDim.x)) {
      if (task->copies != 0) TilePainter(pictures, *task, step.symbolsOf(*task), tile).paintCopiesWithinFrame();
      if (task->keptSlot >= 0) pictures.copyTile(task->rules.size.tile(tile), pictures.memory.slots[task->keptSlot]);
    }
  }
}

__global__ void __launch_bounds__(kPaintThreads, kBlocksPerSm)
    finishFrame(const __grid_constant__ ScreenStep step, int frame) {
  const bool painted = frame >= 0 && step.io.damage[frame] == 0;
  awaitKernelBefore();
  finish(step, frame, painted);
}

// Paints this thread block's share of the tiles. Its threads first look at one tile each, since most need no work.
__device__ __forceinline__ void paintShareOfTiles(const ScreenStep& step, int frame) {
  __shared__ TilePainter::Shared shared;
  __shared__ std::array<TileWork, kPaintThreads> work;
  const auto stride = static_cast<int>(gridDim.x);
  const int tiles = step.geometry.tiles;
  for (auto first = static_cast<int>(blockIdx.x); first < tiles; first += stride * kPaintThreads) {
    const int own = first + static_cast<int>(threadIdx.x) * stride;
    if (own < tiles) work[threadIdx.x] = workOn(step, frame, TilePlace(step, own));
    __syncthreads();
    for (int i = 0, index = first; i < kPaintThreads && index < tiles; ++i, index += stride) {
      if (work[i] != TileWork::kNone) paintTile(step, frame, TilePlace(step, index), work[i], shared, [] {});
    }
    __syncthreads();
  }
}

__global__ void __launch_bounds__(kPaintThreads, kBlocksPerSm) paintStep(const __grid_constant__ ScreenStep step) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  for (int frame = 0; frame < step.io.count; ++frame) {
    finish(step, frame - 1, frame > 0 && step.io.damage[frame - 1] == 0);
    grid.sync();
    paintShareOfTiles(step, frame);
    grid.sync();
  }
  const int last = step.io.count - 1;
  finish(step, last, last >= 0 && step.io.damage[last] == 0);
}

// Code that the driver compiled from older PTX does not wait, and so must not start early.
bool canStartEarly() {
  cudaFuncAttributes attributes{};
  gpu::check(cudaFuncGetAttributes(&attributes, paintTiles), "query a GPU kernel");
  return attributes.ptxVersion >= 90;
}

}  // namespace

void launchPaintAtOnce(const ScreenStep& step, const gpu::Stream& stream) {
  cudaLaunchAttribute cooperative{.id = cudaLaunchAttributeCooperative};
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t launch{
      .gridDim = static_cast<unsigned>(divideUp(gpu::multiprocessorCount(), kSmsPerResidentBlock)),
      .blockDim = kPaintThreads,
      .stream = stream.get(),
      .attrs = &cooperative,
      .numAttrs = 1};
  gpu::check(cudaLaunchKernelEx(&launch, paintStep, step), "start a GPU kernel");
}

void launchPaint(const ScreenStep& step, bool startsEarly, const gpu::Stream& stream) {
  const int blocks = std::max<int>(step.geometry.tiles, kColourCacheSize / kPaintThreads / kCacheEntriesPerThread);
  finishFrame<<<blocks, kPaintThreads, 0, stream.get()>>>(step, -1);
  cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t launch{.blockDim = kPaintThreads,
                            .stream = stream.get(),
                            .attrs = &early,
                            .numAttrs = startsEarly && canStartEarly() ? 1U : 0U};
  for (int frame = 0; frame < step.io.count; ++frame) {
    launch.gridDim = step.geometry.tiles;
    gpu::check(cudaLaunchKernelEx(&launch, paintTiles, step, frame), "start a GPU kernel");
    launch.gridDim = blocks;
    gpu::check(cudaLaunchKernelEx(&launch, finishFrame, step, frame), "start a GPU kernel");
  }
  gpu::checkLaunch();
}

}  // namespace rdv::screen
