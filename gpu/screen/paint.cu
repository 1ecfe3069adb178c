#include <algorithm>

#include "gpu/screen/paint_tile.cuh"

// The GPU decoder's painting kernels, which launchPaint in decode_step.h starts. Each frame has two. paintTiles paints
// all tiles at once (paint_tile.cuh). finishFrame then does what needs the whole picture: the block copies within the
// frame, the kept reference slot and the updates of the context colour cache. A single resident kernel with a queue and
// grid-wide barriers was measured to be 4 to 8% slower.
namespace rdv::screen {
namespace {

constexpr int kBlocksPerSm = 4;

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

__global__ void __launch_bounds__(kPaintThreads, kBlocksPerSm)
    paintTiles(const __grid_constant__ ScreenStep step, int frame) {
  __shared__ TilePainter::Shared shared;
  const auto index = static_cast<int>(blockIdx.x);
  const int plane = step.geometry.planeOf(index);
  const int tile = index - step.geometry.plane[plane].firstTile;
  const PlanePictures pictures = picturesOf(step, frame, plane);
  if (step.io.damage[frame] != 0 || isInPlace(step, frame, plane, tile)) {
    awaitKernelBefore();
  } else if (isUnchanged(step, frame, plane, tile)) {
    awaitKernelBefore();
    pictures.copyTile(PlaneSize::of(step.geometry.plane[plane]).tile(tile), pictures.current);
  } else {
    const PlaneTask& task = *taskOf(step, frame, plane);
    const TilePainter painter(pictures, task, step.symbolsOf(task), tile);
    awaitKernelBefore();
    painter.paint(shared);
  }
}

// Applies the frame's updates, or clears the cache instead if a key frame follows.
__device__ void updateColourCache(const PlaneMemory& memory, bool clear) {
  for (size_t cacheIndex = blockIdx.x * blockDim.x + threadIdx.x; cacheIndex < kColourCacheSize;
       cacheIndex += size_t{gridDim.x} * blockDim.x) {
    const uint64_t update = memory.cacheUpdates[cacheIndex];
    if (update != 0) memory.cacheUpdates[cacheIndex] = 0;
    if (update != 0 || clear) memory.colourCache[cacheIndex] = clear ? 0 : static_cast<uint32_t>(update);
  }
}

// With frame -1, this only clears the colour cache if the step starts with a key frame.
__global__ void __launch_bounds__(kPaintThreads, kBlocksPerSm)
    finishFrame(const __grid_constant__ ScreenStep step, int frame) {
  const bool painted = frame >= 0 && step.io.damage[frame] == 0;
  awaitKernelBefore();
  for (auto index = static_cast<int>(blockIdx.x); painted && index < step.geometry.tiles;
       index += static_cast<int>(gridDim.x)) {
    const int plane = step.geometry.planeOf(index);
    const PlaneTask* task = taskOf(step, frame, plane);
    if (task == nullptr) continue;
    const int tile = index - step.geometry.plane[plane].firstTile;
    const PlanePictures pictures = picturesOf(step, frame, plane);
    if (task->copies != 0) TilePainter(pictures, *task, step.symbolsOf(*task), tile).paintCopiesWithinFrame();
    if (task->keptSlot >= 0) pictures.copyTile(task->rules.size.tile(tile), pictures.memory.slots[task->keptSlot]);
  }
  const bool keyFollows = frame + 1 < step.io.count && step.io.places[frame + 1].kind == FrameKind::kKey;
  for (int plane = 0; plane < step.geometry.planes; ++plane) {
    if (keyFollows || (painted && taskOf(step, frame, plane) != nullptr))
      updateColourCache(step.planes[plane], keyFollows);
  }
}

// Code that the driver compiled from older PTX does not wait, and so must not start early.
bool canStartEarly() {
  cudaFuncAttributes attributes{};
  gpu::check(cudaFuncGetAttributes(&attributes, paintTiles), "query a GPU kernel");
  return attributes.ptxVersion >= 90;
}

}  // namespace

void launchPaint(const ScreenStep& step, bool startsEarly, const gpu::Stream& stream) {
  const int blocks = std::max<int>(step.geometry.tiles, kColourCacheSize / kPaintThreads / 4);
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
