// The encoder of the `archive` codec. For each plane of a frame, a MotionFinder offers motion vectors, a BlockPlanner
// chooses the blocks' bases and modes, and the models of model/ code the result.

#include "codec/archive/encode/encoder.h"

#include <algorithm>
#include <deque>

#include "codec/analysis/frame_analyser.h"
#include "codec/archive/encode/block_planner.h"
#include "codec/archive/encode/motion_finder.h"
#include "codec/archive/encode/tuning.h"
#include "codec/archive/model/frame_syntax.h"
#include "codec/registry.h"

namespace rdv::archive {
namespace {

struct Plane {
  Plane(screen::CpuBackend& backend, const Geometry& geometry, int p, const Tuning& tuning)
      : finder(backend, geometry, p, tuning.search),
        planner(tuning),
        canvas(geometry.plane[p]),
        map(geometry.plane[p]) {}

  MotionFinder finder;
  BlockPlanner planner;
  Canvas canvas;
  BlockMap map;
  LiveComponents live;
};

class ArchiveEncoder final : public Encoder {
 public:
  ArchiveEncoder(const EncoderSettings& settings, const StartValues& start, ParameterSink parameterSink)
      : analyser_(settings),
        tuning_(tuningFor(geometry(), settings)),
        scalar_(settings.scalar),
        start_(start),
        parameterSink_(std::move(parameterSink)),
        backend_(settings.scalar) {
    for (int p = 0; p < geometry().planes; ++p) planes_.emplace_back(backend_, geometry(), p, tuning_);
  }

  ~ArchiveEncoder() override { endGroup(); }

  [[nodiscard]] size_t batchFrames() const override { return analyser_.stepFrames(); }

  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    for (size_t first = 0; first < frames.size(); first += batchFrames()) {
      const auto step = frames.subspan(first, std::min(batchFrames(), frames.size() - first));
      analyser_.analyseFrames(step, {});
      for (size_t f = 0; f < step.size(); ++f) encodeFrame(step[f], f, sink);
      analyser_.finish();
    }
  }

 private:
  [[nodiscard]] const Geometry& geometry() const { return analyser_.geometry(); }

  void endGroup() {
    if (model_ != nullptr && parameterSink_) parameterSink_(model_->parameters());
    model_.reset();
  }

  void encodeFrame(const InputFrame& input, size_t index, const PacketSink& sink) {
    std::ranges::transform(analyser_.tiles(index), changedTiles_.begin(), &TileStats::changed);
    screen::AnalysedFrame frame{input.picture, changedTiles_.data(), analyser_.frame(index),
                                analyser_.mustBeKey(index)};
    if (frame.isRepeat()) return sink({FrameKind::kRepeat, frame.stats.digest, {}});
    frame.key = frame.key || model_->work() > tuning_.maxWork;
    writePacket(analyser_.pictureBefore(index), frame, false);
    if (packet_.size() > maxBytes(frame.stats)) {
      frame.key = true;
      writePacket(analyser_.pictureBefore(index), frame, true);
    }
    sink({frame.key ? FrameKind::kKey : FrameKind::kDelta, frame.stats.digest, packet_});
  }

  // Returns the size above which a frame is stored instead. It is a little more than that of the live samples.
  [[nodiscard]] uint64_t maxBytes(const FrameStats& stats) const {
    uint64_t bits = 0;
    for (int p = 0; p < geometry().planes; ++p) {
      const PlaneGeometry& plane = geometry().plane[p];
      bits += uint64_t{1} * plane.width * plane.height * Channels::of(plane.layout, stats.live(geometry(), p)).bits();
    }
    return bits / 8 + bits / 8 / 200 + 64;
  }

  void writePacket(const PictureView& before, const screen::AnalysedFrame& frame, bool stored) {
    packet_.clear();
    RangeCoder coder(packet_);
    BandStreams streams;
    if (frame.key) {
      codeKeyHeader(coder, geometry(), {tuning_.group, stored});
      endGroup();
      model_ = std::make_unique<GroupModel>(geometry(), tuning_.group, start_, scalar_);
    }
    for (Plane& plane : planes_) {
      plane.finder.find(before, frame, [&](const screen::Batch& batch) {
        const screen::FramePlan& plan = *batch.frames;
        if (!stored) return writePlane(coder, plane, batch, streams);
        plane.live = codeLiveComponents(coder, batch.layout(), plan.live);
        codeStoredPlane(coder, geometry().plane[batch.plane], plan.live, {plan.self().words, plan.self().stride},
                        plane.canvas);
      });
    }
    coder.finish();
    std::ranges::reverse(streams.written);
    for (const std::vector<uint8_t>& band : streams.written) packet_.insert(packet_.end(), band.begin(), band.end());
  }

  void writePlane(RangeCoder& coder, Plane& plane, const screen::Batch& batch, BandStreams& streams) {
    const screen::FramePlan& plan = *batch.frames;
    PlaneHeader header{.changed = plan.active, .live = plan.live, .keepsPrevious = plan.keptSlot >= 0};
    Sources sources{.channels = plan.rules.channels};
    if (!plan.key) sources.offer(kPreviousFrame, plane.canvas.bases.view());
    for (int slot = kFirstSlot; plan.rules.has(slot); ++slot)
      sources.offer(slot, {plan.references[slot].words, plan.references[slot].stride});
    const WordView source{plan.self().words, plan.self().stride};
    if (header.changed) header.banded = plane.planner.plan(batch, sources, source, plane.map);
    plane.live = codePlaneHeader(coder, *model_, batch.layout(), plan.key, plane.live, header).live;
    if (header.changed)
      model_->codePlane(coder, {batch.plane, plane.canvas, plane.map, sources, source, header.banded}, streams,
                        *tasks_);
  }

  FrameAnalyser analyser_;
  Tuning tuning_;
  bool scalar_;
  const StartValues& start_;
  ParameterSink parameterSink_;  // It is empty except in training.
  screen::CpuBackend backend_;
  std::unique_ptr<TaskGroup> tasks_ = makeTaskGroup();
  std::deque<Plane> planes_;
  std::unique_ptr<GroupModel> model_;
  std::vector<uint8_t> changedTiles_ = std::vector<uint8_t>(geometry().tiles);
  std::vector<uint8_t> packet_;
};

}  // namespace

std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings) {
  return std::make_unique<ArchiveEncoder>(settings, trainedStartValues(), nullptr);
}

std::unique_ptr<Encoder> makeTrainingEncoder(const EncoderSettings& settings, const StartValues& start,
                                             ParameterSink sink) {
  return std::make_unique<ArchiveEncoder>(settings, start, std::move(sink));
}

}  // namespace rdv::archive
