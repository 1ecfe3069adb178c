#include <algorithm>
#include <atomic>
#include <cstring>

#include "codec/analysis/frame_analyser.h"
#include "codec/screen/encode/cpu_jobs.h"
#include "codec/screen/encode/picture_encoder.h"
#include "codec/screen/encode/stages.h"
#include "codec/screen/screen.h"
#include "core/crew.h"

namespace rdv::screen {
namespace {

class CpuMachine final : public Machine {
 public:
  explicit CpuMachine(bool plain) : runners_(plain ? plainJobRunners() : tunedJobRunners()) {}

  Block allocate(size_t bytes) override { return allocateHost(bytes); }
  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  const uint8_t* borrow(const uint8_t* from, size_t /*bytes*/) override { return from; }

  void run(const Batch& batch) override {
    runStages(batch, Stage::kStart, Stage::kPlan);
    // The colours are one long job, so the other threads keep the references meanwhile.
    std::atomic<bool> coloured = false;
    crew_.post(0, [&] {
      runners_[static_cast<int>(Stage::kColours)](batch, 0, jobCount(Stage::kColours, batch));
      coloured = true;
    });
    try {
      runStages(batch, Stage::kKeep, Stage::kKeep);
    } catch (...) {
      crew_.dropChores();
      throw;
    }
    crew_.helpUntil([&] { return coloured.load(); });
    runStages(batch, Stage::kSymbols, Stage::kCode);
  }

 private:
  void runStages(const Batch& batch, Stage firstStage, Stage lastStage) {
    for (auto s = static_cast<int>(firstStage); s <= static_cast<int>(lastStage); ++s) {
      const auto stage = static_cast<Stage>(s);
      const int jobs = jobCount(stage, batch);
      // Neighbouring tiles, or contexts, share cache lines and pages, and most have nothing to do.
      const bool ofTiles = stage == Stage::kKeep || jobsPerFrame(stage, batch) == batch.size.tiles;
      const int tiles = std::clamp(jobs / (16 * static_cast<int>(crew_.size())), 1, kStreamedTiles);
      const int group = ofTiles ? tiles : stage == Stage::kTables ? 32 : 1;
      crew_.forEach(divideUp(jobs, group), [&](size_t task) {
        const int first = static_cast<int>(task) * group;
        runners_[s](batch, first, std::min(first + group, jobs));
      });
    }
  }

  JobRunners runners_;
  Crew crew_;
};

class CpuEncoder final : public Encoder {
 public:
  explicit CpuEncoder(const EncoderSettings& settings)
      : surveyor_(settings),
        machine_(settings.plain),
        encoder_(machine_, surveyor_.geometry(), tuningFor(surveyor_.geometry(), settings.effort), capacity()) {}

  [[nodiscard]] size_t batchFrames() const override { return surveyor_.stepFrames(); }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    for (size_t first = 0; first < frames.size(); first += batchFrames()) {
      encodeStep(frames.subspan(first, std::min(batchFrames(), frames.size() - first)), sink);
    }
  }

 private:
  // The arena costs only the pages that a batch touches.
  [[nodiscard]] Capacity capacity() const {
    constexpr size_t kArenaPerFrame = size_t{24} << 20;
    const size_t frames = surveyor_.stepFrames();
    return {frames, std::max(mostArenaBytes(surveyor_.geometry()), frames * kArenaPerFrame), true};
  }

  void encodeStep(std::span<const InputFrame> frames, const PacketSink& sink) {
    surveyor_.survey(frames, {});
    surveyed_.clear();
    for (size_t f = 0, tile = 0; f < frames.size(); ++f) {
      surveyed_.push_back({frames[f].picture, &changedTiles_[tile], surveyor_.frame(f), surveyor_.mustBeKey(f)});
      for (const TileSurvey& survey : surveyor_.tiles(f)) changedTiles_[tile++] = survey.changed ? 1 : 0;
    }
    encoder_.encode(surveyor_.pictureBefore(0), surveyed_);
    if (!std::ranges::all_of(surveyed_, &SurveyedFrame::isRepeat)) surveyor_.finish();
    encoder_.deliver(surveyed_, sink);
  }

  Surveyor surveyor_;
  CpuMachine machine_;
  PictureEncoder encoder_;
  std::vector<uint8_t> changedTiles_ = std::vector<uint8_t>(surveyor_.stepFrames() * surveyor_.geometry().tiles);
  std::vector<SurveyedFrame> surveyed_;
};

}  // namespace

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings) {
  return std::make_unique<CpuEncoder>(settings);
}

}  // namespace rdv::screen
