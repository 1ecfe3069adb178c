#pragma once

#include <span>
#include <vector>

#include "codec/analysis/frame_stats.h"
#include "codec/screen/encode/backend.h"

// Owns the memory of the passes (batch.h) for one plane, and loads frames into it.
namespace rdv::screen {

// Says how much an encoder takes on at once.
struct Capacity {
  size_t frames = 0;  // in a batch
  size_t arenaBytes = 0;
  bool cachesAnchors = false;  // whether tiles far from any change reuse their anchors
};

// A frame with the results of its analysis. The pointers are into the backend's memory.
struct AnalysedFrame {
  PictureView picture;
  const uint8_t* changedTiles = nullptr;
  FrameStats stats{};
  bool key = false;
  bool hurried = false;

  [[nodiscard]] bool isRepeat() const { return !key && stats.changedTiles == 0; }
};

// Returns the memory that an encoder needs for each frame of its capacity, apart from the arena.
size_t bytesPerFrame(const Geometry& geometry, int plane, const Tuning& tuning);

class PlaneBatch {
 public:
  PlaneBatch(EncodeBackend& backend, const Geometry& geometry, int plane, const Tuning& tuning,
             const Capacity& capacity, uint8_t* arena);

  // Returns the batch of these frames, ready for its first pass. `before` is the picture that precedes them. They must
  // be all hurried or all not.
  const Batch& load(const PictureView& before, std::span<const AnalysedFrame> frames);

 private:
  EncodeBackend& backend_;
  Tuning tuning_;
  Batch batch_;
  Block memory_{nullptr, nullptr};
  std::vector<FramePlan> blankPlans_;
  std::vector<FramePlan> plans_;
};

}  // namespace rdv::screen
