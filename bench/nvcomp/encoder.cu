// The encoder that bench/nvcomp/chunks.h declares. nvCOMP compresses each chunk into a slot that holds the worst case.
// A prefix sum over the compressed sizes then gives each chunk its offset, and a last kernel packs the chunks into
// packets. The step encoder that our own codecs use downloads them, so that the comparison is fair.

#include <cub/block/block_scan.cuh>
#include <utility>

#include "bench/nvcomp/chunks.h"
#include "gpu/batch/step_encoder.h"

namespace rdv::gpu::nvcomp {
namespace {

constexpr int kThreads = 256;
constexpr size_t kSlotAlignment = 256;  // nvCOMP needs less alignment than this, but is faster with it

// Fills in each chunk's input and its output slot for nvCOMP. It runs as one thread block for each frame.
__global__ void listChunks(const __grid_constant__ StepPictures step, Chunking chunking, Batch batch, uint8_t* slots,
                           size_t slotBytes) {
  for (size_t chunk = threadIdx.x; chunk < chunking.chunks(); chunk += kThreads) {
    const size_t index = blockIdx.x * chunking.chunks() + chunk;
    batch.inputs[index] = step.frame(static_cast<int>(blockIdx.x)) + chunk * kChunkBytes;
    batch.inputBytes[index] = chunking.chunkBytes(chunk);
    batch.outputs[index] = slots + index * slotBytes;
  }
}

// Sets `offsets[i]` to the padded size of all chunks before chunk i, and one further element to the total. It runs as a
// single thread block.
__global__ void computeChunkOffsets(Batch batch, size_t* offsets) {
  using Scan = cub::BlockScan<size_t, kThreads>;
  __shared__ Scan::TempStorage storage;
  size_t done = 0;
  for (size_t first = 0; first <= batch.chunks; first += kThreads) {
    const size_t index = first + threadIdx.x;
    size_t at = 0;
    size_t total = 0;
    Scan(storage).ExclusiveSum(index < batch.chunks ? padded(batch.outputBytes[index]) : 0, at, total);
    if (index <= batch.chunks) offsets[index] = done + at;
    done += total;
    __syncthreads();
  }
}

// Copies each chunk from its slot into its packet, and writes the packet's table and record. It runs as one thread
// block for each chunk.
__global__ void packChunks(Chunking chunking, Batch batch, const size_t* offsets, PacketRecord* records,
                           uint8_t* output) {
  static_assert(kAlignment == sizeof(uint64_t));
  const size_t index = blockIdx.x;
  const size_t frame = index / chunking.chunks();
  const size_t first = frame * chunking.chunks();
  const size_t bytes = batch.outputBytes[index];
  if (threadIdx.x == 0) {
    const size_t packetAt = frame * chunking.tableBytes() + offsets[first];
    const size_t packetBytes = chunking.tableBytes() + offsets[first + chunking.chunks()] - offsets[first];
    reinterpret_cast<TableEntry*>(output + packetAt)[index - first] = static_cast<TableEntry>(bytes);
    if (index == first) records[frame] = {0, packetAt, packetBytes, FrameKind::kKey};
  }
  const auto* from = static_cast<const uint64_t*>(batch.outputs[index]);
  auto* to = reinterpret_cast<uint64_t*>(output + (frame + 1) * chunking.tableBytes() + offsets[index]);
  for (size_t word = threadIdx.x; word < padded(bytes) / kAlignment; word += kThreads) to[word] = from[word];
}

class Kernels final : public EncodeKernels {
 public:
  Kernels(std::shared_ptr<const Algorithm> algorithm, Chunking chunking, size_t stepFrames)
      : algorithm_(std::move(algorithm)),
        chunking_(chunking),
        maxChunks_(stepFrames * chunking.chunks()),
        slotBytes_((algorithm_->maxCompressedChunkBytes() + kSlotAlignment - 1) / kSlotAlignment * kSlotAlignment),
        scratchBytes_(algorithm_->compressScratchBytes(maxChunks_)) {}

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
    computeChunkOffsets<<<1, kThreads, 0, stream.get()>>>(batch, offsets_.get());
    packChunks<<<static_cast<unsigned>(batch.chunks), kThreads, 0, stream.get()>>>(chunking_, batch, offsets_.get(),
                                                                                   step.records, step.output);
    checkLaunch();
  }

 private:
  std::shared_ptr<const Algorithm> algorithm_;
  Chunking chunking_;
  size_t maxChunks_;
  size_t slotBytes_;
  size_t scratchBytes_;
  DeviceArray<const void*> inputs_{maxChunks_};
  DeviceArray<size_t> inputBytes_{maxChunks_};
  DeviceArray<void*> outputs_{maxChunks_};
  DeviceArray<size_t> outputBytes_{maxChunks_};
  DeviceArray<int32_t> statuses_{maxChunks_};
  DeviceArray<size_t> offsets_{maxChunks_ + 1};
  DeviceArray<uint8_t> slots_{maxChunks_ * slotBytes_};
  DeviceArray<uint8_t> scratch_{scratchBytes_};
};

}  // namespace

std::unique_ptr<Encoder> makeEncoder(std::shared_ptr<const Algorithm> algorithm, const PictureFormat& format) {
  const size_t stepFrames = framesPerStep(kDeviceStepBytes, format.bytes());
  return makeStepEncoder(format, stepFrames,
                         std::make_unique<Kernels>(std::move(algorithm), Chunking{format.bytes()}, stepFrames));
}

}  // namespace rdv::gpu::nvcomp
