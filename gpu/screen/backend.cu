#include <algorithm>
#include <utility>

#include "codec/screen/encode/passes/dispatch.h"
#include "gpu/screen/backend.h"
#include "gpu/screen/teams.cuh"

// Compiles each of the encoder's passes into a kernel in which a warp runs a job. Jobs are very uneven, so the kernels
// use persistent threads: only as many warps start as can be resident, and they take jobs from an atomic counter. The
// host thus never has to learn how many jobs there are.
namespace rdv::screen {
namespace {

constexpr int kMaxWarpsPerSm = 32;

struct Residency {
  int warpsPerBlock;
  int blocksPerSm;         // Fewer leave a pass more registers.
  bool allInSharedMemory;  // whether even GlobalScratch lies in shared memory
};

// The mode decision reads its canvases so often that it is faster with them in shared memory, despite having few warps.
constexpr Residency residencyOf(Pass pass) {
  if (pass == Pass::kDetail) return {1, 5, true};
  return {4, pass == Pass::kCopies || pass == Pass::kSymbols ? 5 : kMaxWarpsPerSm / 4, false};
}

// With this many symbols in a batch, as in film, the multiprocessors are busy rather than waiting for the longest
// chain. A segment is then better coded by a lane of its own than by a warp.
__device__ bool codesInLanes(const Batch& batch) { return batch.totals->outputBound > (uint64_t{128} << 20); }

template <Pass kPass>
__global__ void __launch_bounds__(residencyOf(kPass).warpsPerBlock* kWarpLanes, residencyOf(kPass).blocksPerSm)
    runPass(const __grid_constant__ Batch batch, GlobalScratch* global, uint32_t* queue) {
  constexpr int kWarpsPerBlock = residencyOf(kPass).warpsPerBlock;
  __shared__ SharedScratch shared[kWarpsPerBlock];
  const unsigned warp = threadIdx.x / kWarpLanes;
  const auto jobs = static_cast<uint32_t>(jobCount(kPass, batch));
  if (kPass == Pass::kCode && codesInLanes(batch)) return;
  uint32_t job = blockIdx.x * kWarpsPerBlock + warp;
  WarpTeam team{{}, &shared[warp], &global[job]};
  if constexpr (residencyOf(kPass).allInSharedMemory) {
    __shared__ GlobalScratch own;
    team.global = &own;
  }
  while (job < jobs) {
    runJob<kPass>(team, batch, static_cast<int>(job));
    job = gridDim.x * kWarpsPerBlock + team.broadcast([&] { return atomicAdd(queue, 1U); });
  }
}

__global__ void __launch_bounds__(BlockTeam::kThreads) runColours(const __grid_constant__ Batch batch) {
  if (jobCount(Pass::kColours, batch) != 0) runJob<Pass::kColours>(BlockTeam{}, batch, 0);
}

__global__ void __launch_bounds__(kWarpLanes) codeInLanes(const __grid_constant__ Batch batch) {
  __shared__ SharedScratch shared;
  constexpr int kInFlight = 8;
  const WarpTeam team{{}, &shared, nullptr};
  const int jobs = codesInLanes(batch) ? jobCount(Pass::kCode, batch) : 0;
  for (int first = static_cast<int>(blockIdx.x) * kWarpLanes; first < jobs;
       first += static_cast<int>(gridDim.x) * kWarpLanes) {
    const int count = min(jobs - first, kWarpLanes);
    const Segment own = batch.segments[first + min(WarpTeam::lane(), count - 1)];
    const uint16_t* ends = batch.tables[own.frame].ends.data();
    RansEncoder coder(endOfCodedBytes(own));
    auto left = static_cast<int>(own.symbolCount);
    for (; left >= kInFlight && WarpTeam::lane() < count; left -= kInFlight) {
      std::array<CodingStep, kInFlight> steps;
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) steps[i] = CodingStep::of(own.symbols[left - 1 - i], ends);
#pragma unroll
      for (const CodingStep& step : steps) coder.code(step);
    }
    for (int lane = 0; lane < count; ++lane) {
      auto* next = reinterpret_cast<uint16_t*>(__shfl_sync(kAllLanes, reinterpret_cast<uintptr_t>(coder.next()), lane));
      finishSegment(team, batch, batch.segments[first + lane], __shfl_sync(kAllLanes, left, lane),
                    RansEncoder(next, __shfl_sync(kAllLanes, coder.state(), lane)));
    }
  }
}

class GpuBackend final : public EncodeBackend {
 public:
  explicit GpuBackend(const gpu::Stream& stream)
      : stream_(stream), globalScratch_(static_cast<size_t>(multiprocessors_) * kMaxWarpsPerSm) {}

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
    borrowed_.reserveWithHeadroom(bytes);
    download(borrowed_.get(), from, bytes);
    return borrowed_.get();
  }

  void run(const Batch& batch) override {
    stream_.zero(queues_.get(), kPasses * sizeof(uint32_t));
    launch<Pass::kStart>(batch, stream_);
    // Two passes take long with few warps, and so run beside others that they do not concern.
    fork();
    launch<Pass::kActivity>(batch, aside_);
    launch<Pass::kPrepare>(batch, stream_);
    join();
    launchRange<Pass::kAnchors, Pass::kPlan>(batch);
    fork();
    launch<Pass::kColours>(batch, stream_);
    launch<Pass::kKeep>(batch, aside_);
    launchRange<Pass::kSymbols, Pass::kCode>(batch);
    join();
    gpu::checkLaunch();
  }

 private:
  void fork() {
    event_.record(stream_.get());
    aside_.waitFor(event_);
  }
  void join() {
    event_.record(aside_.get());
    stream_.waitFor(event_);
  }

  template <Pass kFirst, Pass kLast>
  void launchRange(const Batch& batch) {
    launch<kFirst>(batch, stream_);
    if constexpr (kFirst != kLast) launchRange<static_cast<Pass>(static_cast<int>(kFirst) + 1), kLast>(batch);
  }

  template <Pass kPass>
  void launch(const Batch& batch, const gpu::Stream& stream) {
    if constexpr (kPass == Pass::kColours) {
      runColours<<<1, BlockTeam::kThreads, 0, stream.get()>>>(batch);
    } else if constexpr (kPass != Pass::kIndex) {  // Only an anchor cache needs that pass.
      constexpr Residency kResidency = residencyOf(kPass);
      const int blocks = std::min(divideUp(maxJobs(kPass, batch), kResidency.warpsPerBlock),
                                  multiprocessors_ * kResidency.blocksPerSm);
      runPass<kPass><<<blocks, kResidency.warpsPerBlock * kWarpLanes, 0, stream.get()>>>(
          batch, globalScratch_.get(), &queues_[static_cast<int>(kPass)]);
    }
    if constexpr (kPass == Pass::kCode) codeInLanes<<<multiprocessors_ * 16, kWarpLanes, 0, stream.get()>>>(batch);
  }

  const gpu::Stream& stream_;
  gpu::Stream aside_;  // Its passes use no GlobalScratch, which the others share.
  gpu::Event event_;
  int multiprocessors_ = gpu::multiprocessorCount();
  gpu::DeviceArray<GlobalScratch> globalScratch_;
  gpu::PinnedArray<uint8_t> borrowed_;
  gpu::DeviceArray<uint32_t> queues_{kPasses};
};

}  // namespace

std::unique_ptr<EncodeBackend> makeGpuBackend(const gpu::Stream& stream) {
  return std::make_unique<GpuBackend>(stream);
}

}  // namespace rdv::screen
