#include "core/io.h"

#include <algorithm>

namespace rdv {

size_t MemorySource::read(uint64_t offset, std::span<uint8_t> into) {
  if (offset >= bytes_.size()) return 0;
  const size_t count = toSize(std::min<uint64_t>(into.size(), bytes_.size() - offset));
  std::copy_n(bytes_.data() + offset, count, into.data());
  return count;
}

}  // namespace rdv
