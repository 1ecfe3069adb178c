// The decoder that bench/nvcomp/chunks.h declares. For each step of frames, the host gathers the packets in pinned
// memory and reads their tables to find the chunks. One call of nvCOMP then decompresses all chunks straight into the
// pictures.

#include <array>
#include <cstring>
#include <utility>

#include "bench/nvcomp/chunks.h"
#include "core/error.h"
#include "core/runtime/parallel.h"
#include "gpu/batch/step.h"

namespace rdv::gpu::nvcomp {
namespace {

// An array with one copy in pinned host memory and one on the device.
template <class T>
struct MirroredArray {
  explicit MirroredArray(size_t count) : host(count), device(count) {}

  T* upload(size_t count, const Stream& stream) const {
    stream.copy(static_cast<void*>(device.get()), static_cast<const void*>(host.get()), count * sizeof(T));
    return device.get();
  }

  PinnedArray<T> host;
  DeviceArray<T> device;
};

// Holds the buffers and the CUDA stream for decoding one step at a time.
class StepSlot {
 public:
  StepSlot(const Algorithm& algorithm, Chunking chunking, size_t stepFrames)
      : algorithm_(algorithm),
        chunking_(chunking),
        maxChunks_(stepFrames * chunking.chunks()),
        scratchBytes_(algorithm.decompressScratchBytes(maxChunks_)),
        pictures_(stepFrames * chunking.pictureBytes) {
    for (size_t index = 0; index < maxChunks_; ++index) {
      const size_t chunk = index % chunking.chunks();
      outputs_.host[index] = picture(index / chunking.chunks()) + chunk * kChunkBytes;
      outputCapacity_.host[index] = chunking.chunkBytes(chunk);
    }
    outputs_.upload(maxChunks_, stream_);
    outputCapacity_.upload(maxChunks_, stream_);
    stream_.zero(statuses_.device.get(), maxChunks_ * sizeof(int32_t));
  }

  void start(std::span<const Packet> packets) {
    frames_ = packets.size();
    const size_t chunks = frames_ * chunking_.chunks();
    coded_.upload(gather(packets), stream_);
    algorithm_.decompress(
        {chunks, inputs_.upload(chunks, stream_), inputBytes_.upload(chunks, stream_), outputs_.device.get(),
         outputCapacity_.device.get(), outputBytes_.get(), statuses_.device.get(), scratch_.get(), scratchBytes_},
        stream_);
    stream_.copy(statuses_.host.get(), statuses_.device.get(), chunks * sizeof(int32_t));
  }

  // Waits for the step that was started, and returns how many pictures it has.
  [[nodiscard]] size_t finish() const {
    stream_.wait();
    const std::span statuses(statuses_.host.get(), frames_ * chunking_.chunks());
    if (std::ranges::any_of(statuses, [](int32_t status) { return status != 0; })) {
      throw Error(ErrorKind::kDamaged, "nvCOMP cannot decompress a chunk");
    }
    return frames_;
  }

  [[nodiscard]] uint8_t* picture(size_t frame) const { return pictures_.get() + frame * chunking_.pictureBytes; }

 private:
  // Copies the packets into pinned memory, lists where their chunks will be on the device, and returns their total
  // size.
  size_t gather(std::span<const Packet> packets) {
    std::array<size_t, kMaxStepFrames + 1> starts{};
    for (size_t frame = 0; frame < frames_; ++frame) starts[frame + 1] = starts[frame] + packets[frame].data.size();
    const size_t bytes = starts[frames_];
    coded_.host.reserveWithHeadroom(bytes);
    coded_.device.reserveWithHeadroom(bytes);
    parallelForIfLarge(bytes, frames_, [&](size_t frame) {
      uint8_t* packet = &coded_.host[starts[frame]];
      std::memcpy(packet, packets[frame].data.data(), packets[frame].data.size());
      size_t at = starts[frame] + chunking_.tableBytes();
      for (size_t chunk = 0; chunk < chunking_.chunks(); ++chunk) {
        const size_t index = frame * chunking_.chunks() + chunk;
        inputs_.host[index] = coded_.device.get() + at;
        inputBytes_.host[index] = reinterpret_cast<const TableEntry*>(packet)[chunk];
        at += padded(inputBytes_.host[index]);
      }
    });
    return bytes;
  }

  const Algorithm& algorithm_;
  Chunking chunking_;
  size_t maxChunks_;
  size_t scratchBytes_;
  size_t frames_ = 0;
  DeviceArray<uint8_t> pictures_;
  MirroredArray<uint8_t> coded_{0};
  MirroredArray<const void*> inputs_{maxChunks_};
  MirroredArray<size_t> inputBytes_{maxChunks_};
  MirroredArray<void*> outputs_{maxChunks_};
  MirroredArray<size_t> outputCapacity_{maxChunks_};
  MirroredArray<int32_t> statuses_{maxChunks_};
  DeviceArray<size_t> outputBytes_{maxChunks_};
  DeviceArray<uint8_t> scratch_{scratchBytes_};
  Stream stream_;
};

// Two slots take turns, so that the copies of one step overlap the kernels of another, as in our own decoders.
class ChunkDecoder final : public Decoder {
 public:
  ChunkDecoder(std::shared_ptr<const Algorithm> algorithm, const PictureFormat& format)
      : algorithm_(std::move(algorithm)),
        format_(format),
        stepFrames_(framesPerStep(kDeviceStepBytes, format.bytes())),
        slots_{StepSlot(*algorithm_, {format.bytes()}, stepFrames_),
               StepSlot(*algorithm_, {format.bytes()}, stepFrames_)} {}

  [[nodiscard]] size_t batchFrames() const override { return stepFrames_ * slots_.size(); }

  void decode(std::span<const Packet> packets, const PictureSink& sink) override {
    size_t delivered = 0;
    const auto deliver = [&](const StepSlot& slot) {
      for (size_t frame = 0, count = slot.finish(); frame < count; ++frame) {
        sink(delivered++, standardView(format_, slot.picture(frame)));
      }
    };
    const StepSlot* running = nullptr;
    for (size_t turn = 0; turn * stepFrames_ < packets.size(); ++turn) {
      const std::span rest = packets.subspan(turn * stepFrames_);
      StepSlot& slot = slots_[turn % slots_.size()];
      slot.start(rest.first(std::min(stepFrames_, rest.size())));
      if (running != nullptr) deliver(*running);
      running = &slot;
    }
    if (running != nullptr) deliver(*running);
  }

 private:
  std::shared_ptr<const Algorithm> algorithm_;
  PictureFormat format_;
  size_t stepFrames_;
  std::array<StepSlot, 2> slots_;
};

}  // namespace

std::unique_ptr<Decoder> makeDecoder(std::shared_ptr<const Algorithm> algorithm, const PictureFormat& format) {
  return std::make_unique<ChunkDecoder>(std::move(algorithm), format);
}

}  // namespace rdv::gpu::nvcomp
