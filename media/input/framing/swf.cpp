// The walker for uncompressed SWF. A file is a header and a list of tags, of which the last is an end tag of 0. A tag
// starts with 16 bits, whose low six are its length. If those are all ones, a 32-bit length follows.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class SwfWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t offset, ContainerInfo& /*info*/) override {
    // The header has 8 bytes, a rectangle, and 4 more bytes. The rectangle is a 5-bit width and four numbers of that
    // many bits.
    if (offset == 0) return 8 + (5 + 4 * (record[8] >> 3) + 7) / 8 + 4;
    constexpr uint64_t kLongLength = 0x3f;
    const uint64_t tag = record.littleEndian(0, 2);
    hasEnd_ = record.size() >= 2 && tag == 0;
    if (hasEnd_) return kStop;
    return (tag & kLongLength) == kLongLength ? 6 + record.littleEndian(2, 4) : 2 + (tag & kLongLength);
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t /*size*/) const override {
    return hasEnd_ ? std::nullopt : std::optional("its end tag");
  }

 private:
  bool hasEnd_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeSwfWalker(ByteView start) {
  return start.has(0, "FWS") ? std::make_unique<SwfWalker>() : nullptr;
}

}  // namespace rdv::framing
