#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/screen/format/format.h"

namespace rdv::screen {

// The pictures of one plane in a CPU decoder. Buffers change roles and are never copied whole: each knows the frame
// that last changed each of its tiles, so it takes only its stale tiles.
class PlaneStore {
 public:
  explicit PlaneStore(const PlaneGeometry& plane);

  // The previous frame stays, and kThisFrame gets a buffer that no reference uses.
  void startFrame(bool key);
  void finishFrame(int keptSlot);

  // Different tiles may be passed at once.
  void markPainted(int tile) { buffers_[kThisFrame].versions[tile] = version_; }
  [[nodiscard]] bool isStale(int tile) const;
  void bringOver(int tile);

  [[nodiscard]] uint8_t* at(int reference, int x, int y) const {
    return buffers_[reference].words.get() + static_cast<size_t>(y) * plane_.stride +
           static_cast<size_t>(x) * wordBytes();
  }
  [[nodiscard]] ptrdiff_t stride() const { return plane_.stride; }
  [[nodiscard]] int wordBytes() const { return plane_.layout.wordBytes; }

  // The area must lie in the plane both ways.
  void copy(const Area& area, int reference, int dx, int dy) const;
  void fill(const Area& area, uint32_t word) const;

 private:
  struct Buffer {
    Block words{nullptr, nullptr};
    std::vector<uint64_t> versions;
  };

  PlaneGeometry plane_;
  std::array<Buffer, kReferences> buffers_;
  uint64_t version_ = 0;
};

}  // namespace rdv::screen
