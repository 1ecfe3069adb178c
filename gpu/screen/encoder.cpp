#include <optional>
#include <vector>

#include "codec/screen/encode/picture_encoder.h"
#include "gpu/batch/frame_stats.h"
#include "gpu/batch/frame_uploader.h"
#include "gpu/codecs.h"
#include "gpu/screen/stages.h"

namespace rdv::screen {
namespace {

// A batch lasts as long as its slowest jobs however few frames it has, so batches are as long as 2 GB allow at 4K.
constexpr size_t kFrameMemory = size_t{450} << 20;
constexpr size_t kMemory = size_t{1480} << 20;  // for the frames, the pictures and the arena
constexpr size_t kCopiedBytes = size_t{96} << 20;

Capacity capacityFor(const Geometry& geometry, const Tuning& tuning) {
  size_t frameBytes = 0;
  for (int p = 0; p < geometry.planes; ++p) frameBytes += bytesPerFrame(geometry, p, tuning);
  const size_t frames = gpu::framesIn(kFrameMemory, frameBytes);
  const size_t most = mostArenaBytes(geometry);
  const size_t taken = frames * frameBytes + (tuning.slots + 2) * geometry.bytes;  // with the last and a copied one
  return {frames, std::clamp(kMemory - std::min(taken, kMemory), most, frames * most), false};
}

class GpuEncoder final : public Encoder {
 public:
  GpuEncoder(const PictureFormat& format, const Geometry& geometry, const Tuning& tuning, const Capacity& capacity)
      : format_(format),
        geometry_(geometry),
        machine_(makeGpuMachine(stream_)),
        intake_(format, gpu::kMaxStepFrames, kCopiedBytes),
        encoder_(*machine_, geometry, tuning, capacity),
        changedTiles_(size_t{gpu::kMaxStepFrames} * geometry.tiles) {}

  [[nodiscard]] size_t batchFrames() const override { return 2 * intake_.copiedFrames(); }

  // The next step's frames cross the bus while this one is coded.
  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    if (frames.empty()) return;
    const gpu::TraceRange trace("encode");
    gpu::check(cudaSetDevice(device_), "select the GPU");
    try {
      for (std::optional next = intake_.fetch(frames); next;) {
        const gpu::StepFrames step = *next;
        intake_.await(stream_);
        frames = frames.subspan(step.pictures.count);
        next = frames.empty() ? std::nullopt : std::optional(intake_.fetch(frames));
        encodeStep(step, sink);
      }
    } catch (...) {
      intake_.drain();
      stream_.drain();
      throw;
    }
  }

 private:
  void encodeStep(const gpu::StepFrames& step, const PacketSink& sink) {
    gpu::survey(geometry_, step.pictures, surveys_.get(), changedTiles_.get(), stream_);
    machine_->download(hostSurveys_.get(), surveys_.get(), step.pictures.count * sizeof(FrameStats));
    surveyed_.clear();
    for (int f = 0; f < step.pictures.count; ++f) {
      surveyed_.push_back({standardView(format_, step.pictures.frame(f)),
                           &changedTiles_[static_cast<size_t>(f) * geometry_.tiles], hostSurveys_[f],
                           step.mustBeKey[f]});
    }
    const uint8_t* before = step.pictures.before(0);
    encoder_.encode(before == nullptr ? PictureView{} : standardView(format_, before), surveyed_);
    intake_.keepLast(step, stream_);
    stream_.wait();
    encoder_.deliver(surveyed_, sink);
  }

  PictureFormat format_;
  Geometry geometry_;
  int device_ = gpu::currentDevice();
  gpu::Stream stream_;
  std::unique_ptr<EncodeBackend> machine_;
  gpu::FrameUploader intake_;
  PictureEncoder encoder_;
  gpu::DeviceArray<FrameStats> surveys_{gpu::kMaxStepFrames};
  gpu::PinnedArray<FrameStats> hostSurveys_{gpu::kMaxStepFrames};
  gpu::DeviceArray<uint8_t> changedTiles_;
  std::vector<SurveyedFrame> surveyed_;
};

}  // namespace

std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const Tuning tuning = tuningFor(geometry, settings.effort);
  return std::make_unique<GpuEncoder>(settings.format, geometry, tuning, capacityFor(geometry, tuning));
}

}  // namespace rdv::screen
