#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "codec/screen/format/pixel_rules.h"

// The context colour cache of the CPU decoder. It takes a megabyte, of which a frame changes little. So snapshots that
// are close together share one full copy, and each lists only the changes since then.
namespace rdv::screen {

// A literal's write to the cache, which takes effect once the whole frame is painted.
struct ColourCacheUpdate {
  uint32_t cacheIndex;
  uint32_t word;
};

class ColourCache {
 public:
  using Words = std::vector<uint32_t>;

  struct Snapshot {
    std::shared_ptr<const Words> base;
    std::vector<ColourCacheUpdate> changes;
  };

  static constexpr size_t kBytes = kColourCacheSize * sizeof(uint32_t);

  [[nodiscard]] const uint32_t* words() const { return words_.data(); }
  void apply(std::span<const ColourCacheUpdate> updates);
  // It must be called before the first use.
  void clear();

  Snapshot snapshot();
  void restore(const Snapshot& snapshot);
  // Returns the memory of the full copies that snapshots still use.
  uint64_t sharedBytes();

 private:
  Words words_;
  // While the base exists, the changes turn it into `words_`.
  std::weak_ptr<const Words> base_;
  std::vector<ColourCacheUpdate> changes_;
  std::vector<std::weak_ptr<const Words>> bases_;
};

}  // namespace rdv::screen
