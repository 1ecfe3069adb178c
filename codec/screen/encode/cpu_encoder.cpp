#include "codec/screen/encode/cpu_encoder.h"

#include <algorithm>
#include <utility>

#include "codec/analysis/frame_analyser.h"
#include "codec/analysis/frame_stats.h"
#include "codec/registry.h"
#include "codec/screen/encode/cpu_backend.h"
#include "codec/screen/encode/picture_encoder.h"

// The `screen` encoder for the CPU. It finds the changed tiles of each frame with a FrameAnalyser, and gives the frames
// to a PictureEncoder with a CpuBackend.
namespace rdv::screen {
namespace {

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
