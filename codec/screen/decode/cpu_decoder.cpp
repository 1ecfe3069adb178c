#include <algorithm>
#include <deque>

#include "codec/registry.h"
#include "codec/screen/decode/frame_painter.h"
#include "codec/screen/decode/memory_plan.h"
#include "codec/screen/decode/symbol_step.h"
#include "core/error.h"

// The `screen` decoder for the CPU, which codec/registry.h declares.
//
// It works in steps of a few frames. The symbols of a step need no picture, so background tasks read them
// (symbol_step.h) while earlier frames are painted (frame_painter.h). Only the frames that are wanted are hashed and
// copied into a picture (frame_output.h).
namespace rdv::screen {
namespace {

constexpr size_t kMinBatchFrames = 64;

struct SavedState final : Checkpoint {
  Parser::State parser;
  std::vector<FramePainter::SavedPlane> planes;

  [[nodiscard]] uint64_t ownBytes() const override {
    uint64_t bytes = 0;
    for (const auto& plane : planes) bytes += plane.colourCache.changes.size() * sizeof(ColourCacheUpdate);
    for (const auto& plane : parser) bytes += sizeof plane + plane.palette.size() * sizeof(uint32_t);
    return bytes;
  }
};

class CpuDecoder final : public Decoder, Rewinder {
 public:
  explicit CpuDecoder(const DecoderSettings& settings)
      : geometry_(Geometry::of(settings.format)),
        memory_(MemoryPlan::of(geometry_, settings.maxMemory, group_->threads())),
        parser_(geometry_, memory_.minBytes, settings.maxMemory),
        painter_(settings.format, settings.delivery == Delivery::kHost, memory_.roomyStores,
                 settings.scalar ? nullptr : findLanePainter(), *group_) {
    // One step is painted while the next is read.
    for (int i = 0; i < (memory_.readsAhead ? 2 : 1); ++i)
      steps_.emplace_back(geometry_, memory_, settings.scalar, parser_, *group_);
  }

  [[nodiscard]] size_t batchFrames() const override {
    return std::max(memory_.readsAhead ? 8 * memory_.stepFrames : 0, kMinBatchFrames);
  }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    if (packets.empty()) return;
    if (!started_ && packets[0].kind != FrameKind::kKey) throw damageError(Damage::kNoKeyFrame);
    started_ = true;
    try {
      for (size_t first = 0, turn = 0; first < packets.size(); ++turn) {
        SymbolStep& step = steps_[turn % steps_.size()];
        if (turn == 0 || !memory_.readsAhead) step.start(packets, first);
        const size_t end = step.awaitHeaders();
        if (memory_.readsAhead && end < packets.size() && !step.refusal())
          steps_[(turn + 1) % steps_.size()].start(packets, end);
        paintStep(step, packets.first(end), first, sink);
        if (const auto& refusal = step.refusal()) throw Error(*refusal);
        first = end;
      }
    } catch (...) {
      group_->cancel();
      started_ = false;
      throw;
    }
  }

  [[nodiscard]] std::span<const uint64_t> tileDigests() const override { return painter_.output().tileDigests(); }
  [[nodiscard]] Rewinder* rewinder() override { return this; }

 private:
  [[nodiscard]] uint64_t maxBytes() const override { return memory_.checkpointBytes; }
  [[nodiscard]] uint64_t sharedBytes() override { return painter_.sharedBytes(); }

  std::unique_ptr<Checkpoint> save() override {
    if (!started_) return nullptr;
    auto saved = std::make_unique<SavedState>();
    saved->parser = parser_.state();
    saved->planes = painter_.save();
    return saved;
  }

  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = dynamic_cast<const SavedState&>(checkpoint);
    started_ = false;
    parser_.restore(saved.parser);
    painter_.restore(saved.planes);
    started_ = true;
  }

  void paintStep(SymbolStep& step, std::span<const Packet> packets, size_t first, const PictureSink& sink) {
    auto task = step.tasks().begin();
    for (size_t index = first, frame = 0; index < packets.size(); ++index) {
      const Packet& packet = packets[index];
      if (packet.kind != FrameKind::kRepeat) {
        std::array<PlaneWork, kMaxPlanes> work{};
        size_t planes = 0;
        for (; task != step.tasks().end() && std::cmp_equal(task->frame, frame); ++task) {
          work[planes++] = step.await(*task);
        }
        painter_.paint(std::span(work).first(planes), packet.wanted);
        ++frame;
      }
      if (packet.wanted && painter_.finishOutput() != packet.digest) throw damageError(Damage::kDigest);
      sink(index, packet.wanted ? painter_.output().picture() : PictureView{});
    }
  }

  Geometry geometry_;
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
  MemoryPlan memory_;
  Parser parser_;  // It checks the memory limit, so it comes before all that allocates.
  FramePainter painter_;
  std::deque<SymbolStep> steps_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings) {
  requireHostDecoder(settings);
  return std::make_unique<CpuDecoder>(settings);
}

}  // namespace rdv::screen
