#pragma once

#include <array>
#include <cstdint>

#include "codec/screen/decode/segments.h"
#include "gpu/batch/step_decoder.h"

// A step of the GPU decoder. All pointers are into device memory.
namespace rdv::screen {

// A covered word's detail says where it comes from: its kind is the reference, and its value this link.
inline constexpr uint32_t kLinked = 1U << 31;
constexpr uint32_t linkTo(int x, int y) { return kLinked | static_cast<uint32_t>(y) << 14 | static_cast<uint32_t>(x); }
constexpr int linkX(uint32_t link) { return static_cast<int>(link % kMaxSide); }
constexpr int linkY(uint32_t link) { return static_cast<int>(link / kMaxSide % kMaxSide); }

// Each round follows links this far and shortens them, so these rounds finish the longest chain that a plane holds.
inline constexpr int kHopsPerRound = 128;
inline constexpr int kChaseRounds = 4;

// Starts from zero in each step.
struct StepCounters {
  uint32_t hasHugeRect;
  std::array<uint32_t, kChaseRounds> unfinishedAfter;
  std::array<uint64_t, size_t{gpu::kMaxStepFrames} * kMaxPlanes> rectAreas;
};

struct PlaneMemory {
  std::array<uint8_t*, kMaxSlots> slots;
  uint32_t* followers;
  uint64_t* lessons;  // for each follower, (1 + order) << 32 | word of the frame's last literal; zero between frames
};

struct ScreenStep {
  Geometry geometry;
  gpu::DecodeStep io;
  const PlaneTask* tasks;
  const int* taskOfPlane;  // for each plane of each frame; -1 if it is unchanged
  const SegmentTask* rectSegments;
  const SegmentTask* tileSegments;
  int rectSegmentCount;
  int tileSegmentCount;
  const Tables* tables;
  const uint32_t* colours;
  Rect* rects;
  StepCounters* counters;
  PlaneSymbols symbols;  // for every tile of every frame
  std::array<PlaneMemory, kMaxPlanes> planes;

  [[nodiscard]] constexpr PlaneSymbols symbolsOf(const PlaneTask& task) const {
    const size_t first = static_cast<size_t>(task.frame) * geometry.tiles + geometry.plane[task.plane].firstTile;
    return {symbols.maps + first, symbols.touched + first, symbols.covered + first, symbols.details + first};
  }
};

// Decodes the segments of all frames, and links every covered word to a source that is no copy within its frame.
// The GPU is shared by `steps` such launches.
void launchSymbols(const ScreenStep& step, size_t steps, const gpu::Stream& stream);
// Paints the frames in turn.
void launchPaint(const ScreenStep& step, const gpu::Stream& stream);

}  // namespace rdv::screen
