#include <algorithm>
#include <utility>

#include "codec/screen/encode/stages.h"
#include "gpu/screen/stages.h"
#include "gpu/screen/teams.cuh"

// A kernel for each stage. Jobs are very uneven, so resident warps take them from a queue; the host never learns how
// many there are.
namespace rdv::screen {
namespace {

constexpr int kMaxWarpsPerSm = 32;

struct Residency {
  int warpsPerBlock;
  int blocksPerSm;  // fewer leave a stage more registers
  bool farIsShared;
};

// The choice of modes reads its canvases so often that it is faster with few warps and those in shared memory.
constexpr Residency residencyOf(Pass stage) {
  if (stage == Pass::kDetail) return {1, 5, true};
  return {4, stage == Pass::kRects || stage == Pass::kSymbols ? 5 : kMaxWarpsPerSm / 4, false};
}

template <Pass kStage>
__global__ void __launch_bounds__(residencyOf(kStage).warpsPerBlock* kWarpLanes, residencyOf(kStage).blocksPerSm)
    runStage(const __grid_constant__ Batch batch, GlobalScratch* far, uint32_t* queue) {
  constexpr int kWarpsPerBlock = residencyOf(kStage).warpsPerBlock;
  __shared__ SharedScratch near[kWarpsPerBlock];
  const unsigned warp = threadIdx.x / kWarpLanes;
  const auto jobs = static_cast<uint32_t>(jobCount(kStage, batch));
  uint32_t job = blockIdx.x * kWarpsPerBlock + warp;
  WarpTeam team{{}, &near[warp], &far[job]};
  if constexpr (residencyOf(kStage).farIsShared) {
    __shared__ GlobalScratch own;
    team.far = &own;
  }
  while (job < jobs) {
    runJob<kStage>(team, batch, static_cast<int>(job));
    job = gridDim.x * kWarpsPerBlock + team.share([&] { return atomicAdd(queue, 1U); });
  }
}

__global__ void __launch_bounds__(BlockTeam::kThreads) runColours(const __grid_constant__ Batch batch) {
  if (jobCount(Pass::kColours, batch) != 0) runJob<Pass::kColours>(BlockTeam{}, batch, 0);
}

class GpuBackend final : public EncodeBackend {
 public:
  explicit GpuBackend(const gpu::Stream& stream)
      : stream_(stream), far_(static_cast<size_t>(multiprocessors_) * kMaxWarpsPerSm) {}

  Block allocate(size_t bytes) override {
    Block block = gpu::allocateDevice(bytes);
    stream_.zero(block.get(), bytes);
    return block;
  }
  void upload(void* to, const void* from, size_t bytes) override { stream_.copy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override {
    stream_.copy(to, from, bytes);
    stream_.wait();
  }

  const uint8_t* borrow(const uint8_t* from, size_t bytes) override {
    borrowed_.reserveAmply(bytes);
    download(borrowed_.get(), from, bytes);
    return borrowed_.get();
  }

  void run(const Batch& batch) override {
    stream_.zero(queues_.get(), kStages * sizeof(uint32_t));
    [&]<int... kStage>(std::integer_sequence<int, kStage...>) { (launch<static_cast<Pass>(kStage)>(batch), ...); }
    (std::make_integer_sequence<int, kStages>());
    gpu::checkLaunch();
  }

 private:
  template <Pass kStage>
  void launch(const Batch& batch) {
    if constexpr (kStage == Pass::kColours) {
      runColours<<<1, BlockTeam::kThreads, 0, stream_.get()>>>(batch);
    } else if constexpr (kStage != Pass::kIndex) {  // which only cached anchors need
      constexpr Residency kResidency = residencyOf(kStage);
      const int blocks = std::min(divideUp(mostJobs(kStage, batch), kResidency.warpsPerBlock),
                                  multiprocessors_ * kResidency.blocksPerSm);
      runStage<kStage><<<blocks, kResidency.warpsPerBlock * kWarpLanes, 0, stream_.get()>>>(
          batch, far_.get(), &queues_[static_cast<int>(kStage)]);
    }
  }

  const gpu::Stream& stream_;
  int multiprocessors_ = gpu::multiprocessors();
  gpu::DeviceArray<GlobalScratch> far_;
  gpu::PinnedArray<uint8_t> borrowed_;
  gpu::DeviceArray<uint32_t> queues_{kStages};
};

}  // namespace

std::unique_ptr<EncodeBackend> makeGpuMachine(const gpu::Stream& stream) {
  return std::make_unique<GpuBackend>(stream);
}

}  // namespace rdv::screen
