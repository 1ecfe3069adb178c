#include <algorithm>
#include <atomic>
#include <cstring>

#include "codec/analysis/frame_analyser.h"
#include "codec/registry.h"
#include "codec/screen/encode/cpu_jobs.h"
#include "codec/screen/encode/picture_encoder.h"
#include "codec/screen/encode/stages.h"
#include "core/parallel.h"

namespace rdv::screen {
namespace {

class CpuBackend final : public EncodeBackend {
 public:
  explicit CpuBackend(bool scalar) : runners_(scalar ? scalarJobRunners() : simdJobRunners()) {}

  Block allocate(size_t bytes) override { return allocateHost(bytes); }
  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  const uint8_t* borrow(const uint8_t* from, size_t /*bytes*/) override { return from; }

  void run(const Batch& batch) override {
    runStages(batch, Pass::kStart, Pass::kPlan);
    // The colours are one long job, so the other threads keep the references meanwhile.
    std::atomic<bool> coloured = false;
    group_->post(0, [&] {
      runners_[static_cast<int>(Pass::kColours)](batch, 0, jobCount(Pass::kColours, batch));
      coloured = true;
    });
    try {
      runStages(batch, Pass::kKeep, Pass::kKeep);
    } catch (...) {
      group_->cancel();
      throw;
    }
    group_->runUntil([&] { return coloured.load(); });
    runStages(batch, Pass::kSymbols, Pass::kCode);
  }

 private:
  void runStages(const Batch& batch, Pass firstStage, Pass lastStage) {
    for (auto s = static_cast<int>(firstStage); s <= static_cast<int>(lastStage); ++s) {
      const auto stage = static_cast<Pass>(s);
      const int jobs = jobCount(stage, batch);
      // Neighbouring tiles, or contexts, share cache lines and pages, and most have nothing to do.
      const bool ofTiles = stage == Pass::kKeep || jobsPerFrame(stage, batch) == batch.size.tiles;
      const int tiles = std::clamp(jobs / (16 * static_cast<int>(group_->threads())), 1, kStreamedTiles);
      const int group = ofTiles ? tiles : stage == Pass::kTables ? 32 : 1;
      group_->forEach(divideUp(jobs, group), [&](size_t task) {
        const int first = static_cast<int>(task) * group;
        runners_[s](batch, first, std::min(first + group, jobs));
      });
    }
  }

  JobRunners runners_;
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
};

class CpuEncoder final : public Encoder {
 public:
  explicit CpuEncoder(const EncoderSettings& settings)
      : analyser_(settings),
        machine_(settings.scalar),
        encoder_(machine_, analyser_.geometry(), tuningFor(analyser_.geometry(), settings.effort), capacity()) {}

  [[nodiscard]] size_t batchFrames() const override { return analyser_.stepFrames(); }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    for (size_t first = 0; first < frames.size(); first += batchFrames()) {
      encodeStep(frames.subspan(first, std::min(batchFrames(), frames.size() - first)), sink);
    }
  }

 private:
  // The arena costs only the pages that a batch touches.
  [[nodiscard]] Capacity capacity() const {
    constexpr size_t kArenaPerFrame = size_t{24} << 20;
    const size_t frames = analyser_.stepFrames();
    return {frames, std::max(mostArenaBytes(analyser_.geometry()), frames * kArenaPerFrame), true};
  }

  void encodeStep(std::span<const InputFrame> frames, const PacketSink& sink) {
    analyser_.survey(frames, {});
    surveyed_.clear();
    for (size_t f = 0, tile = 0; f < frames.size(); ++f) {
      surveyed_.push_back({frames[f].picture, &changedTiles_[tile], analyser_.frame(f), analyser_.mustBeKey(f)});
      for (const TileStats& survey : analyser_.tiles(f)) changedTiles_[tile++] = survey.changed ? 1 : 0;
    }
    encoder_.encode(analyser_.pictureBefore(0), surveyed_);
    if (!std::ranges::all_of(surveyed_, &SurveyedFrame::isRepeat)) analyser_.finish();
    encoder_.deliver(surveyed_, sink);
  }

  FrameAnalyser analyser_;
  CpuBackend machine_;
  PictureEncoder encoder_;
  std::vector<uint8_t> changedTiles_ = std::vector<uint8_t>(analyser_.stepFrames() * analyser_.geometry().tiles);
  std::vector<SurveyedFrame> surveyed_;
};

}  // namespace

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings) {
  return std::make_unique<CpuEncoder>(settings);
}

}  // namespace rdv::screen
