#pragma once

#include <cstdint>
#include <optional>

#include "gpu/codecs.h"

namespace rdv::bench {

// Tells how much memory has been taken since it was made. A new one restarts the peak of any older one.
class MemoryGauge {
 public:
  explicit MemoryGauge(CudaIndex device);

  // The peak rise of the process's resident memory, less `ownBytes` that the caller took for itself. Where the system
  // keeps no peak that can be reset, it is the rise at this moment.
  [[nodiscard]] std::optional<uint64_t> hostBytes(uint64_t ownBytes = 0) const;
  // The rise at this moment.
  [[nodiscard]] std::optional<uint64_t> deviceBytes() const;

 private:
  bool hasPeak_;
  std::optional<uint64_t> hostBefore_;
  std::optional<uint64_t> deviceBefore_;
};

}  // namespace rdv::bench
