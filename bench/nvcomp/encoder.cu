#include <cub/block/block_scan.cuh>
#include <utility>

#include "bench/nvcomp/chunks.h"
#include "gpu/batch/step_encoder.h"

namespace rdv::gpu::nvcomp {
namespace {

constexpr int kThreads = 256;
constexpr size_t kSlotAlignment = 256;  // nvCOMP is faster with more than it needs

// A block for each frame. Each chunk is compressed into a slot that holds the worst case.
__global__ void listChunks(const __grid_constant__ StepPictures step, Chunking chunking, Batch batch, uint8_t* slots,
                           size_t slotBytes) {
  for (size_t chunk = threadIdx.x; chunk < chunking.chunks(); chunk += kThreads) {
    const size_t index = blockIdx.x * chunking.chunks() + chunk;
    batch.inputs[index] = step.frame(static_cast<int>(blockIdx.x)) + chunk * kChunkBytes;
    batch.inputBytes[index] = chunking.bytesOf(chunk);
    batch.outputs[index] = slots + index * slotBytes;
  }
}

// One block. `before` gets the padded bytes of all earlier chunks, and the total after the last.
__global__ void placeChunks(Batch batch, size_t* before) {
  using Scan = cub::BlockScan<size_t, kThreads>;
  __shared__ Scan::TempStorage storage;
  size_t done = 0;
  for (size_t first = 0; first <= batch.chunks; first += kThreads) {
    const size_t index = first + threadIdx.x;
    size_t at = 0;
    size_t total = 0;
    Scan(storage).ExclusiveSum(index < batch.chunks ? padded(batch.outputBytes[index]) : 0, at, total);
    if (index <= batch.chunks) before[index] = done + at;
    done += total;
    __syncthreads();
  }
}

// A block for each chunk.
__global__ void packChunks(Chunking chunking, Batch batch, const size_t* before, PacketRecord* records,
                           uint8_t* output) {
  static_assert(kAlignment == sizeof(uint64_t));
  const size_t index = blockIdx.x;
  const size_t frame = index / chunking.chunks();
  const size_t first = frame * chunking.chunks();
  const size_t bytes = batch.outputBytes[index];
  if (threadIdx.x == 0) {
    const size_t packetAt = frame * chunking.tableBytes() + before[first];
    const size_t packetBytes = chunking.tableBytes() + before[first + chunking.chunks()] - before[first];
    reinterpret_cast<TableEntry*>(output + packetAt)[index - first] = static_cast<TableEntry>(bytes);
    if (index == first) records[frame] = {0, packetAt, packetBytes, FrameKind::kKey};
  }
  const auto* from = static_cast<const uint64_t*>(batch.outputs[index]);
  auto* to = reinterpret_cast<uint64_t*>(output + (frame + 1) * chunking.tableBytes() + before[index]);
  for (size_t word = threadIdx.x; word < padded(bytes) / kAlignment; word += kThreads) to[word] = from[word];
}

class Kernels final : public EncodeKernels {
 public:
  Kernels(std::shared_ptr<const Algorithm> algorithm, Chunking chunking, size_t stepFrames)
      : algorithm_(std::move(algorithm)),
        chunking_(chunking),
        mostChunks_(stepFrames * chunking.chunks()),
        slotBytes_((algorithm_->maxCompressedChunkBytes() + kSlotAlignment - 1) / kSlotAlignment * kSlotAlignment),
        scratchBytes_(algorithm_->compressScratchBytes(mostChunks_)) {}

  [[nodiscard]] size_t maxPacketBytes() const override {
    return chunking_.tableBytes() + chunking_.chunks() * slotBytes_;
  }

  void launch(const EncodeStep& step, const Stream& stream) override {
    const Batch batch{.chunks = step.pictures.count * chunking_.chunks(),
                      .inputs = inputs_.get(),
                      .inputBytes = inputBytes_.get(),
                      .outputs = outputs_.get(),
                      .outputBytes = outputBytes_.get(),
                      .statuses = statuses_.get(),
                      .scratch = scratch_.get(),
                      .scratchBytes = scratchBytes_};
    listChunks<<<step.pictures.count, kThreads, 0, stream.get()>>>(step.pictures, chunking_, batch, slots_.get(),
                                                                   slotBytes_);
    checkLaunch();
    algorithm_->compress(batch, stream);
    placeChunks<<<1, kThreads, 0, stream.get()>>>(batch, before_.get());
    packChunks<<<static_cast<unsigned>(batch.chunks), kThreads, 0, stream.get()>>>(chunking_, batch, before_.get(),
                                                                                   step.records, step.output);
    checkLaunch();
  }

 private:
  std::shared_ptr<const Algorithm> algorithm_;
  Chunking chunking_;
  size_t mostChunks_;
  size_t slotBytes_;
  size_t scratchBytes_;
  DeviceArray<const void*> inputs_{mostChunks_};
  DeviceArray<size_t> inputBytes_{mostChunks_};
  DeviceArray<void*> outputs_{mostChunks_};
  DeviceArray<size_t> outputBytes_{mostChunks_};
  DeviceArray<int32_t> statuses_{mostChunks_};
  DeviceArray<size_t> before_{mostChunks_ + 1};
  DeviceArray<uint8_t> slots_{mostChunks_ * slotBytes_};
  DeviceArray<uint8_t> scratch_{scratchBytes_};
};

}  // namespace

std::unique_ptr<Encoder> makeEncoder(std::shared_ptr<const Algorithm> algorithm, const PictureFormat& format) {
  const size_t stepFrames = framesIn(kDeviceStepBytes, format.bytes());
  return makeStepEncoder(format, stepFrames,
                         std::make_unique<Kernels>(std::move(algorithm), Chunking{format.bytes()}, stepFrames));
}

}  // namespace rdv::gpu::nvcomp
