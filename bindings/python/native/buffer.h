#pragma once

#include "core/runtime/runtime.h"
#include "gpu/device_request.h"

namespace rdv::python {

// Owns the memory of an array that the module returns, on the host or on a GPU. Getting new memory from the system
// takes longer than decoding a screen's frame into it, so the memory of the last few buffers is kept for the next ones.
// Buffers must be made and destroyed with the GIL held, which also protects what is kept.
class Buffer {
 public:
  struct Allocation {
    Block block{nullptr, nullptr};
    size_t bytes = 0;
    CudaIndex device;
  };

  Buffer(size_t bytes, CudaIndex device);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  // Returns the start of these bytes. Throws ErrorKind::kUsage unless the buffer holds them.
  [[nodiscard]] uint8_t* at(size_t offset, size_t bytes) const;
  [[nodiscard]] size_t bytes() const { return allocation_.bytes; }
  [[nodiscard]] CudaIndex device() const { return allocation_.device; }

 private:
  Allocation allocation_;
};

}  // namespace rdv::python
