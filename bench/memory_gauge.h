#pragma once

#include <cstdint>
#include <optional>

#include "gpu/codecs.h"

// Measures the host and GPU memory that a codec takes, for bench/measure.cpp. The host's figures come from Linux's
// /proc.
namespace rdv::bench {

// Tells how much memory has been taken since it was made. The process has only one peak, so making a gauge resets the
// peak of any older one.
class MemoryGauge {
 public:
  explicit MemoryGauge(CudaIndex device);

  // Returns the peak rise of the process's resident memory, less `ownBytes` that the caller took for itself. Where the
  // system keeps no peak that can be reset, it returns the rise at this moment.
  [[nodiscard]] std::optional<uint64_t> hostBytes(uint64_t ownBytes = 0) const;
  // Returns the rise in used GPU memory at this moment, or nothing for the CPU.
  [[nodiscard]] std::optional<uint64_t> deviceBytes() const;

 private:
  bool hasPeak_;
  std::optional<uint64_t> hostBefore_;
  std::optional<uint64_t> deviceBefore_;
};

}  // namespace rdv::bench
