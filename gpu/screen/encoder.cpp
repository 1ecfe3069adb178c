#include <optional>
#include <vector>

#include "codec/analysis/frame_stats.h"
#include "codec/screen/encode/picture_encoder.h"
#include "gpu/batch/frame_stats.h"
#include "gpu/batch/frame_uploader.h"
#include "gpu/codecs.h"
#include "gpu/screen/backend.h"

// The `screen` encoder for CUDA, which gpu/codecs.h declares. It uploads frames, finds their changed tiles on the
// device, and gives them to the same PictureEncoder that the CPU uses, with the backend of backend.h.
namespace rdv::screen {
namespace {

// The time of a batch hardly depends on its length, since its slowest jobs set it. So these budgets give the longest
// batches that fit 2 GB at 4K.
constexpr size_t kFrameMemory = size_t{450} << 20;   // for the passes' data about all frames of a batch
constexpr size_t kTotalMemory = size_t{1480} << 20;  // for that, the reference pictures and the arena
constexpr size_t kCopiedBytes = size_t{96} << 20;    // for frames that are uploaded at a time

Capacity capacityFor(const Geometry& geometry, const Tuning& tuning) {
  size_t frameBytes = 0;
  for (int p = 0; p < geometry.planes; ++p) frameBytes += bytesPerFrame(geometry, p, tuning);
  const size_t frames = gpu::framesPerStep(kFrameMemory, frameBytes);
  const size_t maxArena = maxArenaBytes(geometry);
  // The two pictures beside the reference slots are the previous frame and an uploaded one.
  const size_t taken = frames * frameBytes + (tuning.slots + 2) * geometry.bytes;
  return {frames, std::clamp(kTotalMemory - std::min(taken, kTotalMemory), maxArena, frames * maxArena), false};
}

class GpuEncoder final : public Encoder {
 public:
  GpuEncoder(const PictureFormat& format, const Geometry& geometry, const Tuning& tuning, const Capacity& capacity)
      : format_(format),
        geometry_(geometry),
        backend_(makeGpuBackend(stream_)),
        uploader_(format, gpu::kMaxStepFrames, kCopiedBytes),
        encoder_(*backend_, geometry, tuning, capacity),
        changedTiles_(size_t{gpu::kMaxStepFrames} * geometry.tiles) {}

  [[nodiscard]] size_t batchFrames() const override { return 2 * uploader_.maxCopiedFrames(); }

  // The next step's frames cross the bus while this one is coded.
  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    if (frames.empty()) return;
    const gpu::TraceRange trace("encode");
    gpu::check(cudaSetDevice(device_), "select the GPU");
    try {
      for (std::optional next = uploader_.startUpload(frames); next;) {
        const gpu::StepFrames step = *next;
        uploader_.waitForUpload(stream_);
        const auto ofStep = frames.first(step.pictures.count);
        frames = frames.subspan(ofStep.size());
        next = frames.empty() ? std::nullopt : std::optional(uploader_.startUpload(frames));
        encodeStep(step, ofStep, sink);
      }
    } catch (...) {
      uploader_.drain();
      stream_.drain();
      throw;
    }
  }

 private:
  void encodeStep(const gpu::StepFrames& step, std::span<const InputFrame> frames, const PacketSink& sink) {
    gpu::analyseFrames(geometry_, step.pictures, stats_.get(), changedTiles_.get(), stream_);
    backend_->download(hostStats_.get(), stats_.get(), step.pictures.count * sizeof(FrameStats));
    analysed_.clear();
    for (int f = 0; f < step.pictures.count; ++f) {
      analysed_.push_back({standardView(format_, step.pictures.frame(f)),
                           &changedTiles_[static_cast<size_t>(f) * geometry_.tiles], hostStats_[f], step.mustBeKey[f],
                           frames[f].hurried});
    }
    const uint8_t* before = step.pictures.before(0);
    encoder_.encode(before == nullptr ? PictureView{} : standardView(format_, before), analysed_);
    uploader_.keepLastPicture(step, stream_);
    stream_.wait();
    encoder_.deliver(analysed_, sink);
  }

  PictureFormat format_;
  Geometry geometry_;
  int device_ = gpu::currentDevice();
  gpu::Stream stream_;
  std::unique_ptr<EncodeBackend> backend_;
  gpu::FrameUploader uploader_;
  PictureEncoder encoder_;
  gpu::DeviceArray<FrameStats> stats_{gpu::kMaxStepFrames};
  gpu::PinnedArray<FrameStats> hostStats_{gpu::kMaxStepFrames};
  gpu::DeviceArray<uint8_t> changedTiles_;
  std::vector<AnalysedFrame> analysed_;
};

}  // namespace

std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const Tuning tuning = tuningFor(geometry, settings.effort);
  return std::make_unique<GpuEncoder>(settings.format, geometry, tuning, capacityFor(geometry, tuning));
}

}  // namespace rdv::screen
