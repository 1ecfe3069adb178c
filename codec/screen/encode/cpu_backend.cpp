#include "codec/screen/encode/cpu_backend.h"

#include <algorithm>
#include <atomic>

#include "codec/screen/encode/lane_encoder.h"
#include "codec/screen/encode/passes/dispatch.h"

namespace rdv::screen {

void CpuBackend::run(const Batch& batch) {
  runPasses(batch, Pass::kStart, Pass::kPlan);
  // The colour pass is one long job, so the other threads save the references meanwhile.
  std::atomic<bool> coloured = false;
  group_->post(0, [&] {
    runners_[static_cast<int>(Pass::kColours)](batch, 0, jobCount(Pass::kColours, batch));
    coloured = true;
  });
  try {
    runPasses(batch, Pass::kKeep, Pass::kKeep);
  } catch (...) {
    group_->cancel();
    throw;
  }
  group_->runUntil([&] { return coloured.load(); });
  runPasses(batch, Pass::kSymbols, Pass::kCode);
  if (countSink_) reportTokenCounts(batch);
}

void CpuBackend::reportTokenCounts(const Batch& batch) const {
  if (batch.overflows(*batch.totals)) return;  // These frames will be run again.
  for (const FramePlan& frame : std::span(batch.frames, batch.frameCount)) {
    if (frame.active) countSink_(std::span<const uint32_t, kEntries>(frame.histogram, kEntries));
  }
}

// A task takes several neighbouring tiles or contexts, since they share cache lines and most have nothing to do. It
// takes many segments to code, so that they fill the lanes of lane_encoder.h.
int CpuBackend::jobsPerTask(const Batch& batch, Pass pass, int jobs) const {
  const auto threads = static_cast<int>(group_->threads());
  if (pass == Pass::kCode) return std::clamp(jobs / (2 * threads), 1, kMaxLaneSegments);
  if (pass == Pass::kTables) return 32;
  const bool ofTiles = pass == Pass::kKeep || pass == Pass::kSymbols || jobsPerFrame(pass, batch) == batch.size.tiles;
  return ofTiles ? std::clamp(jobs / (16 * threads), 1, kStreamedTiles) : 1;
}

void CpuBackend::runPasses(const Batch& batch, Pass firstPass, Pass lastPass) {
  for (auto s = static_cast<int>(firstPass); s <= static_cast<int>(lastPass); ++s) {
    const auto pass = static_cast<Pass>(s);
    const int jobs = jobCount(pass, batch);
    const int group = jobsPerTask(batch, pass, jobs);
    group_->forEach(divideUp(jobs, group), [&](size_t task) {
      const int first = static_cast<int>(task) * group;
      runners_[s](batch, first, std::min(first + group, jobs));
    });
  }
}

}  // namespace rdv::screen
