#pragma once

#include <functional>

#include "codec/screen/encode/cpu_backend.h"
#include "codec/screen/encode/plane_batch.h"

namespace rdv::archive {

// Runs the first passes of the `screen` encoder on one plane, a frame at a time. They find the frame's dominant motion
// vectors and its film, and they keep the reference slots.
class MotionFinder {
 public:
  // The batch has one frame, whose references last until the call returns.
  using Use = std::function<void(const screen::Batch& batch)>;

  MotionFinder(screen::CpuBackend& backend, const Geometry& geometry, int plane, const screen::Tuning& tuning)
      : backend_(backend), batch_(backend, geometry, plane, tuning, {.frames = 1, .cachesAnchors = true}, nullptr) {}

  void find(const PictureView& before, const screen::AnalysedFrame& frame, const Use& use) {
    const screen::Batch& batch = batch_.load(before, {&frame, 1});
    backend_.runPasses(batch, screen::Pass::kStart, screen::Pass::kCountSlotVotes);
    use(batch);
    backend_.runPasses(batch, screen::Pass::kKeep, screen::Pass::kKeep);
  }

 private:
  screen::CpuBackend& backend_;
  screen::PlaneBatch batch_;
};

}  // namespace rdv::archive
