#include <algorithm>
#include <vector>

#include "codec/analysis/frame_stats.h"
#include "codec/screen/encode/picture_encoder.h"
#include "core/runtime/parallel.h"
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
// With this many threads, the host compares frames faster than the bus would carry them.
constexpr int kMinComparingThreads = 8;

// Returns the memory for the frames that are uploaded at a time. Large pictures need more of it for their references.
size_t copiedBytesFor(const Geometry& geometry) {
  constexpr size_t kMebibyte = size_t{1} << 20;
  return geometry.bytes <= 16 * kMebibyte ? 256 * kMebibyte : 96 * kMebibyte;
}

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
        uploader_(format, gpu::kMaxStepPictures, copiedBytesFor(geometry), threadCount() >= kMinComparingThreads),
        encoder_(*backend_, geometry, tuning, capacity),
        changedTiles_(size_t{gpu::kMaxStepPictures} * geometry.tiles) {}

  [[nodiscard]] size_t batchFrames() const override {
    return std::min<size_t>(2 * uploader_.maxCopiedFrames(), gpu::kMaxStepFrames);
  }

  // The next step's frames are compared and cross the bus while this one is coded.
  void encode(std::span<const InputFrame> frames, const PacketSink& sink) override {
    if (frames.empty()) return;
    const gpu::TraceRange trace("encode");
    selectDevice();
    try {
      next_ = uploader_.startUpload(frames);
      while (!frames.empty()) {
        const gpu::StepFrames step = next_;
        uploader_.waitForUpload(stream_);
        const auto ofStep = frames.first(step.pictures.count);
        frames = frames.subspan(ofStep.size());
        group_->forEach(frames.empty() ? 1 : 2, [&](size_t task) {
          selectDevice();
          // The upload comes first, so that it overlaps the kernels even if one thread does both.
          if (task == 0 && !frames.empty()) {
            next_ = uploader_.startUpload(frames);
          } else {
            encodeStep(step, ofStep);
          }
        });
        encoder_.deliver(analysed_, sink);
      }
    } catch (...) {
      uploader_.drain();
      stream_.drain();
      throw;
    }
  }

 private:
  void selectDevice() const { gpu::check(cudaSetDevice(device_), "select the GPU"); }

  void encodeStep(const gpu::StepFrames& step, std::span<const InputFrame> frames) {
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
  }

  PictureFormat format_;
  Geometry geometry_;
  int device_ = gpu::currentDevice();
  gpu::Stream stream_;
  std::unique_ptr<EncodeBackend> backend_;
  gpu::FrameUploader uploader_;
  PictureEncoder encoder_;
  gpu::DeviceArray<FrameStats> stats_{gpu::kMaxStepPictures};
  gpu::PinnedArray<FrameStats> hostStats_{gpu::kMaxStepPictures};
  gpu::DeviceArray<uint8_t> changedTiles_;
  std::vector<AnalysedFrame> analysed_;
  gpu::StepFrames next_;
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
};

}  // namespace

std::unique_ptr<Encoder> makeGpuEncoder(const EncoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const Tuning tuning = tuningFor(geometry, settings);
  return std::make_unique<GpuEncoder>(settings.format, geometry, tuning, capacityFor(geometry, tuning));
}

}  // namespace rdv::screen
