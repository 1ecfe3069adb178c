#include "gpu/runtime/cuda.h"

#include <fmt/core.h>
#include <nvtx3/nvToolsExt.h>

#include "core/error.h"

namespace rdv::gpu {
namespace {

cudaEvent_t makeEvent() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create a CUDA event");
  return event;
}

cudaStream_t makeStream(Stream::Priority priority) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority == Stream::Priority::kUrgent ? -1 : 0),
        "create a CUDA stream");
  return stream;
}

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would report this failure again.
  throw Error(ErrorKind::kFailed, fmt::format("cannot {}: {}", action, cudaGetErrorString(status)));
}

void checkLaunch() { check(cudaGetLastError(), "start a GPU kernel"); }

TraceRange::TraceRange(const char* name) { nvtxRangePushA(name); }
TraceRange::~TraceRange() { nvtxRangePop(); }

Event::Event() : event_(makeEvent(), cudaEventDestroy) {}
void Event::record(cudaStream_t stream) { check(cudaEventRecord(event_.get(), stream), "record a CUDA event"); }
void Event::wait() const { check(cudaEventSynchronize(get()), "finish the GPU's work"); }

Stream::Stream(Priority priority) : stream_(makeStream(priority), cudaStreamDestroy) {}

void Stream::copy(void* to, const void* from, size_t bytes) const {
  if (bytes != 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, get()), "copy to or from the GPU");
}

void Stream::zero(void* to, size_t bytes) const {
  if (bytes != 0) check(cudaMemsetAsync(to, 0, bytes, get()), "clear GPU memory");
}

void Stream::waitFor(const Event& event) const { check(cudaStreamWaitEvent(get(), event.get()), "order CUDA streams"); }
void Stream::wait() const { check(cudaStreamSynchronize(get()), "finish the GPU's work"); }
void Stream::drain() const noexcept { cudaStreamSynchronize(get()); }

bool isPinned(const void* memory) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, memory), "find the memory of a picture");
  return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == memory;
}

int currentDevice() {
  int index = 0;
  check(cudaGetDevice(&index), "find the current GPU");
  return index;
}

int multiprocessorCount() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, currentDevice()), "query the GPU");
  return count;
}

}  // namespace rdv::gpu
