#include "buffer.h"

#include <nanobind/ndarray.h>
#include <unistd.h>

#include <algorithm>
#include <list>

#include "binding.h"
#include "embed/require.h"
#include "gpu/runtime/device.h"
#include "platform/memory.h"
#include "platform/text.h"

namespace rdv::python {
namespace {

using Allocation = Buffer::Allocation;

constexpr size_t kMaxIdleAllocations = 4;
constexpr size_t kMaxIdleHostBytes = size_t{512} << 20;
constexpr size_t kMaxIdleDeviceBytes = size_t{4} << 30;
// A smaller buffer on the host comes from the heap, which recycles it well.
constexpr size_t kMinMappedBytes = size_t{128} << 10;

// Lists the newest first. It is never destroyed, since CUDA may have ended by then.
std::list<Allocation>& idleAllocations() {
  static auto* const kIdle = new std::list<Allocation>;
  return *kIdle;
}

// cudaFree waits for all work on the device, so kernels that still read the memory are safe.
void release(Allocation& allocation) {
  if (!allocation.device) return allocation.block.reset();
  const gpu::ContextGuard callersContext;
  gpu::selectDevice(*allocation.device);
  allocation.block.reset();
}

// Releases the idle allocations that fail the test, which sees the newest first.
template <class Test>
void keepIdleIf(const Test& test) {
  std::list<Allocation>& idle = idleAllocations();
  for (auto next = idle.begin(); next != idle.end();) {
    if (test(*next)) {
      ++next;
    } else {
      release(*next);
      next = idle.erase(next);
    }
  }
}

// Mapping more would succeed, and the process would be killed while it fills the pages.
void requireFitsMachine(size_t bytes) {
  static const auto kMachineBytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (bytes <= kMachineBytes) return;
  PyErr_Format(PyExc_MemoryError, "the frames take %s, and this machine has %s; read fewer at a time",
               formatByteCount(bytes).c_str(), formatByteCount(kMachineBytes).c_str());
  nb::raise_python_error();
}

Allocation allocate(size_t bytes, CudaIndex device) {
  if (!device) {
    requireFitsMachine(bytes);
    return {bytes < kMinMappedBytes ? allocateFromHeap(bytes) : allocatePages(bytes), bytes};
  }
  // Memory that does not fit must not be the reason that the GPU runs out.
  keepIdleIf([&](const Allocation& idle) { return idle.device != device || idle.bytes < bytes / 4; });
  const NativeCall call;
  gpu::useDevice(*device);
  return {gpu::allocateDevice(std::max<size_t>(bytes, 1)), bytes, device};
}

nb::ndarray<nb::numpy, uint8_t> hostBytes(nb::pointer_and_handle<Buffer> self) {
  embed::require(!self.p->device(), "the buffer is on a GPU");
  return {self.p->at(0, 0), {self.p->bytes()}, self.h};
}

nb::ndarray<nb::array_api> deviceView(nb::pointer_and_handle<Buffer> self, size_t offset,
                                      const std::vector<size_t>& shape, const std::vector<int64_t>& strides,
                                      int itemBytes) {
  embed::require(self.p->device() && shape.size() == strides.size(), "the view does not fit the buffer");
  return {self.p->at(offset, 0),
          shape.size(),
          shape.data(),
          self.h,
          strides.data(),
          itemBytes == 1 ? nb::dtype<uint8_t>() : nb::dtype<uint16_t>(),
          nb::device::cuda::value,
          *self.p->device()};
}

}  // namespace

Buffer::Buffer(size_t bytes, CudaIndex device) {
  std::list<Allocation>& idle = idleAllocations();
  const auto match =
      std::ranges::find_if(idle, [&](const Allocation& one) { return one.bytes == bytes && one.device == device; });
  if (match == idle.end()) {
    allocation_ = allocate(bytes, device);
    return;
  }
  allocation_ = std::move(*match);
  idle.erase(match);
  if (!device) return;
  // A consumer drops a tensor as soon as it has queued its last kernel on it, in whichever stream.
  const NativeCall call;
  gpu::selectDevice(*device);
  gpu::waitForDevice();
}

Buffer::~Buffer() {
  if (!allocation_.device && allocation_.bytes < kMinMappedBytes) return;
  idleAllocations().push_front(std::move(allocation_));
  size_t count = 0;
  size_t hostRoom = kMaxIdleHostBytes;
  size_t deviceRoom = kMaxIdleDeviceBytes;
  keepIdleIf([&](const Allocation& idle) {
    size_t& room = idle.device ? deviceRoom : hostRoom;
    if (idle.bytes > room || ++count > kMaxIdleAllocations) return false;
    room -= idle.bytes;
    return true;
  });
}

uint8_t* Buffer::at(size_t offset, size_t bytes) const {
  embed::require(offset <= allocation_.bytes && bytes <= allocation_.bytes - offset, "the buffer is too small");
  return allocation_.block.get() + offset;
}

void bindBuffer(nb::module_& module) {
  nb::class_<Buffer>(module, "Buffer")
      .def(nb::init<size_t, CudaIndex>(), nb::arg("size"), nb::arg("device").none())
      .def("host_bytes", hostBytes)
      .def("device_view", deviceView);
  module.def("release_idle_buffers", [] { keepIdleIf([](const Allocation& /*idle*/) { return false; }); });
}

}  // namespace rdv::python
