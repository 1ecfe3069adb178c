#include <algorithm>
#include <utility>

#include "codec/screen/encode/stages.h"
#include "gpu/screen/stages.h"
#include "gpu/screen/teams.cuh"

// A kernel for each stage. Jobs are very uneven, so resident warps take them from a queue; the host never learns how
// many there are.
namespace rdv::screen {
namespace {

constexpr int kMostWarpsPerSm = 32;

struct Residency {
  int warpsPerBlock;
  int blocksPerSm;  // fewer leave a stage more registers
  bool farIsShared;
};

// The choice of modes reads its canvases so often that it is faster with few warps and those in shared memory.
constexpr Residency residencyOf(Stage stage) {
  if (stage == Stage::kDetail) return {1, 5, true};
  return {4, stage == Stage::kRects || stage == Stage::kSymbols ? 5 : kMostWarpsPerSm / 4, false};
}

template <Stage kStage>
__global__ void __launch_bounds__(residencyOf(kStage).warpsPerBlock* kWarpLanes, residencyOf(kStage).blocksPerSm)
    runStage(const __grid_constant__ Batch batch, FarScratch* far, uint32_t* queue) {
  constexpr int kWarpsPerBlock = residencyOf(kStage).warpsPerBlock;
  __shared__ NearScratch near[kWarpsPerBlock];
  const unsigned warp = threadIdx.x / kWarpLanes;
  const auto jobs = static_cast<uint32_t>(jobCount(kStage, batch));
  uint32_t job = blockIdx.x * kWarpsPerBlock + warp;
  WarpTeam team{{}, &near[warp], &far[job]};
  if constexpr (residencyOf(kStage).farIsShared) {
    __shared__ FarScratch own;
    team.far = &own;
  }
  while (job < jobs) {
    runJob<kStage>(team, batch, static_cast<int>(job));
    job = gridDim.x * kWarpsPerBlock + team.share([&] { return atomicAdd(queue, 1U); });
  }
}

__global__ void __launch_bounds__(BlockTeam::kThreads) runColours(const __grid_constant__ Batch batch) {
  if (jobCount(Stage::kColours, batch) != 0) runJob<Stage::kColours>(BlockTeam{}, batch, 0);
}

class GpuMachine final : public Machine {
 public:
  explicit GpuMachine(const gpu::Stream& stream)
      : stream_(stream), far_(static_cast<size_t>(multiprocessors_) * kMostWarpsPerSm) {}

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
    [&]<int... kStage>(std::integer_sequence<int, kStage...>) { (launch<static_cast<Stage>(kStage)>(batch), ...); }
    (std::make_integer_sequence<int, kStages>());
    gpu::checkLaunch();
  }

 private:
  template <Stage kStage>
  void launch(const Batch& batch) {
    if constexpr (kStage == Stage::kColours) {
      runColours<<<1, BlockTeam::kThreads, 0, stream_.get()>>>(batch);
    } else if constexpr (kStage != Stage::kIndex) {  // which only cached anchors need
      constexpr Residency kResidency = residencyOf(kStage);
      const int blocks = std::min(divideUp(mostJobs(kStage, batch), kResidency.warpsPerBlock),
                                  multiprocessors_ * kResidency.blocksPerSm);
      runStage<kStage><<<blocks, kResidency.warpsPerBlock * kWarpLanes, 0, stream_.get()>>>(
          batch, far_.get(), &queues_[static_cast<int>(kStage)]);
    }
  }

  const gpu::Stream& stream_;
  int multiprocessors_ = gpu::multiprocessors();
  gpu::DeviceArray<FarScratch> far_;
  gpu::PinnedArray<uint8_t> borrowed_;
  gpu::DeviceArray<uint32_t> queues_{kStages};
};

}  // namespace

std::unique_ptr<Machine> makeGpuMachine(const gpu::Stream& stream) { return std::make_unique<GpuMachine>(stream); }

}  // namespace rdv::screen
