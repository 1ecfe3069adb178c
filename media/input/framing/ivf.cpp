// The walker for IVF. A file is a 32-byte header and a list of frames, each of which starts with a 32-bit size and a
// 64-bit timestamp. The header has a length at offset 24. Some writers put the number of frames there and others the
// duration in ticks, so a file that fits either reading is complete.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class IvfWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t offset, ContainerInfo& /*info*/) override {
    if (offset == 0) {
      statedLength_ = record.littleEndian(24, 4);
      return 32;
    }
    lastPts_ = record.littleEndian(4, 8);
    if (frames_++ == 0) firstPts_ = lastPts_;
    return 12 + record.littleEndian(0, 4);
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t /*size*/) const override {
    constexpr uint64_t kUnknownLength = 0xffffffff;
    if (statedLength_ == kUnknownLength || statedLength_ <= frames_) return std::nullopt;
    // Read as a duration, the length ends about one frame after the last frame starts.
    const uint64_t span = lastPts_ - firstPts_;
    const uint64_t frameTicks = frames_ > 1 ? span / (frames_ - 1) : 0;
    if (statedLength_ >= span && statedLength_ - span <= frameTicks + frameTicks / 2) return std::nullopt;
    return "frames that its header counts";
  }

 private:
  uint64_t statedLength_ = 0;
  uint64_t frames_ = 0;
  uint64_t firstPts_ = 0;
  uint64_t lastPts_ = 0;
};

}  // namespace

std::unique_ptr<Walker> makeIvfWalker(ByteView start) {
  return start.has(0, "DKIF") ? std::make_unique<IvfWalker>() : nullptr;
}

}  // namespace rdv::framing
