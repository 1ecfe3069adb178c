#pragma once

#include <array>
#include <cstdint>

#include "codec/screen/decode/segments.h"
#include "gpu/batch/step_decoder.h"

// What the GPU decoder's host code (decoder.cpp) gives to its kernels (symbols.cu and paint.cu) for a step, which is
// the group of frames that are decoded together. All pointers are into device memory.
namespace rdv::screen {

// The TileDetail of a covered word says where it comes from: its kind holds the reference, and its value a link to the
// source's position. This bit tells a link from the number of a block copy, which the value holds first.
inline constexpr uint32_t kLinked = 1U << 31;
constexpr uint32_t linkTo(int x, int y) { return kLinked | static_cast<uint32_t>(y) << 14 | static_cast<uint32_t>(x); }
constexpr int linkX(uint32_t link) { return static_cast<int>(link % kMaxSide); }
constexpr int linkY(uint32_t link) { return static_cast<int>(link / kMaxSide % kMaxSide); }

// Each round follows this many links from every word and shortens them, so a chain shrinks by that factor. Four rounds
// finish the longest chain that a plane can hold, which has 2^28 words.
inline constexpr int kHopsPerRound = 128;
inline constexpr int kChaseRounds = 4;

// These counters start from zero in each step.
struct StepCounters {
  uint32_t hasHugeCopy;
  std::array<uint32_t, kChaseRounds> unfinishedAfter;                        // 1 if that round left a chain unfinished
  std::array<uint64_t, size_t{gpu::kMaxStepFrames} * kMaxPlanes> copyAreas;  // for each PlaneTask
};

// The state of one plane that passes from frame to frame.
struct PlaneMemory {
  std::array<uint8_t*, kMaxReferenceSlots> slots;
  uint32_t* colourCache;
  // For each entry of the cache, this holds (1 + order) << 32 | word of the frame's last literal there, so that an
  // atomic maximum finds the last. It is all zero between frames.
  uint64_t* cacheUpdates;
};

struct ScreenStep {
  Geometry geometry;
  gpu::DecodeStep io;
  const PlaneTask* tasks;
  const int* taskOfPlane;  // for each plane of each frame; -1 if it is unchanged
  const SegmentTask* copySegments;
  const SegmentTask* tileSegments;
  int copySegmentCount;
  int tileSegmentCount;
  const Tables* tables;
  const uint32_t* colours;
  BlockCopy* copies;
  StepCounters* counters;
  PlaneSymbols symbols;  // for every tile of every frame
  std::array<PlaneMemory, kMaxPlanes> planes;

  [[nodiscard]] constexpr PlaneSymbols symbolsOf(const PlaneTask& task) const {
    const size_t first = static_cast<size_t>(task.frame) * geometry.tiles + geometry.plane[task.plane].firstTile;
    return {symbols.maps + first, symbols.touched + first, symbols.covered + first, symbols.details + first};
  }
};

// Decodes the segments of all frames, and links every covered word to a source that is not itself copied within the
// frame. `steps` is the number of such launches that share the GPU.
void launchSymbols(const ScreenStep& step, size_t steps, const gpu::Stream& stream);
// Paints the frames in turn.
// With `startsEarly`, a kernel takes its place on the GPU while the one before it is still running.
void launchPaint(const ScreenStep& step, bool startsEarly, const gpu::Stream& stream);
// Does the same with a single launch that takes a small part of the GPU. It suits frames in which few tiles change.
void launchPaintAtOnce(const ScreenStep& step, const gpu::Stream& stream);

}  // namespace rdv::screen
