#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "codec/screen/format/format.h"

// Holds the pictures of one plane for the CPU decoder: the frame being painted, the previous one and the reference
// slots. Buffers swap roles and are never copied whole. Each records which frame last changed each of its tiles, so a
// reused buffer is brought up to date by copying only its stale tiles.
namespace rdv::screen {

class PlaneStore {
 public:
  explicit PlaneStore(const PlaneGeometry& plane);

  // Makes sure that kThisFrame has a buffer, which no other reference uses.
  void startFrame(bool key);
  // Makes the painted frame the previous one. The old previous frame moves to `keptSlot`, unless that is -1.
  void finishFrame(int keptSlot);

  // These three may be called for different tiles at once. A tile is stale if it is not the previous frame's version.
  void markPainted(int tile) { buffers_[kThisFrame].versions[tile] = version_; }
  [[nodiscard]] bool isStale(int tile) const;
  void refreshTile(int tile);

  [[nodiscard]] uint8_t* at(int reference, int x, int y) const {
    return buffers_[reference].words.get() + static_cast<size_t>(y) * plane_.stride +
           static_cast<size_t>(x) * wordBytes();
  }
  [[nodiscard]] ptrdiff_t stride() const { return plane_.stride; }
  [[nodiscard]] int wordBytes() const { return plane_.layout.wordBytes; }

  // Both paint into kThisFrame. The area and its source must lie in the plane.
  void copy(const Region& area, int reference, int dx, int dy) const;
  void fill(const Region& area, uint32_t word) const;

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
