#include "codec/screen/encode/cpu_encoder.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "codec/analysis/frame_analyser.h"
#include "codec/analysis/frame_stats.h"
#include "codec/registry.h"
#include "codec/screen/encode/cpu_jobs.h"
#include "codec/screen/encode/lane_encoder.h"
#include "codec/screen/encode/passes/dispatch.h"
#include "codec/screen/encode/picture_encoder.h"
#include "core/runtime/parallel.h"

// The `screen` encoder for the CPU. It finds the changed tiles of each frame with a FrameAnalyser, and gives the frames
// to a PictureEncoder whose backend runs each pass as a parallel loop.
namespace rdv::screen {
namespace {

class CpuBackend final : public EncodeBackend {
 public:
  CpuBackend(bool scalar, TokenCountSink countSink)
      : runners_(scalar ? scalarJobRunners() : simdJobRunners()), countSink_(std::move(countSink)) {}

  Block allocate(size_t bytes) override { return allocateHost(bytes); }
  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  const uint8_t* borrow(const uint8_t* from, size_t /*bytes*/) override { return from; }

  void run(const Batch& batch) override {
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

 private:
  void reportTokenCounts(const Batch& batch) const {
    if (batch.overflows(*batch.totals)) return;  // These frames will be run again.
    for (const FramePlan& frame : std::span(batch.frames, batch.frameCount)) {
      if (frame.active) countSink_(std::span<const uint32_t, kEntries>(frame.histogram, kEntries));
    }
  }

  // A task takes several neighbouring tiles or contexts, since they share cache lines and most have nothing to do. It
  // takes many segments to code, so that they fill the lanes of lane_encoder.h.
  [[nodiscard]] int jobsPerTask(const Batch& batch, Pass pass, int jobs) const {
    const auto threads = static_cast<int>(group_->threads());
    if (pass == Pass::kCode) return std::clamp(jobs / (2 * threads), 1, kMaxLaneSegments);
    if (pass == Pass::kTables) return 32;
    const bool ofTiles = pass == Pass::kKeep || pass == Pass::kSymbols || jobsPerFrame(pass, batch) == batch.size.tiles;
    return ofTiles ? std::clamp(jobs / (16 * threads), 1, kStreamedTiles) : 1;
  }

  void runPasses(const Batch& batch, Pass firstPass, Pass lastPass) {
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

  JobRunners runners_;
  TokenCountSink countSink_;  // It is empty except in training.
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
};

class CpuEncoder final : public Encoder {
 public:
  CpuEncoder(const EncoderSettings& settings, TokenCountSink countSink)
      : analyser_(settings),
        backend_(settings.scalar, std::move(countSink)),
        encoder_(backend_, analyser_.geometry(), tuningFor(analyser_.geometry(), settings), capacity()) {}

  [[nodiscard]] size_t batchFrames() const override { return analyser_.stepFrames(); }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    for (size_t first = 0; first < frames.size(); first += batchFrames()) {
      encodeStep(frames.subspan(first, std::min(batchFrames(), frames.size() - first)), sink);
    }
  }

 private:
  // The arena can be generous, since only the pages that a batch touches take memory.
  [[nodiscard]] Capacity capacity() const {
    constexpr size_t kArenaPerFrame = size_t{24} << 20;
    const size_t frames = analyser_.stepFrames();
    return {frames, std::max(maxArenaBytes(analyser_.geometry()), frames * kArenaPerFrame), true};
  }

  void encodeStep(std::span<const InputFrame> frames, const PacketSink& sink) {
    analyser_.analyseFrames(frames, {});
    analysed_.clear();
    for (size_t f = 0, tile = 0; f < frames.size(); ++f) {
      analysed_.push_back(
          {frames[f].picture, &changedTiles_[tile], analyser_.frame(f), analyser_.mustBeKey(f), frames[f].hurried});
      for (const TileStats& stats : analyser_.tiles(f)) changedTiles_[tile++] = stats.changed ? 1 : 0;
    }
    encoder_.encode(analyser_.pictureBefore(0), analysed_);
    if (!std::ranges::all_of(analysed_, &AnalysedFrame::isRepeat)) analyser_.finish();
    encoder_.deliver(analysed_, sink);
  }

  FrameAnalyser analyser_;
  CpuBackend backend_;
  PictureEncoder encoder_;
  std::vector<uint8_t> changedTiles_ = std::vector<uint8_t>(analyser_.stepFrames() * analyser_.geometry().tiles);
  std::vector<AnalysedFrame> analysed_;
};

}  // namespace

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings) {
  return std::make_unique<CpuEncoder>(settings, nullptr);
}

std::unique_ptr<Encoder> makeTokenCountingEncoder(const EncoderSettings& settings, TokenCountSink sink) {
  return std::make_unique<CpuEncoder>(settings, std::move(sink));
}

}  // namespace rdv::screen
