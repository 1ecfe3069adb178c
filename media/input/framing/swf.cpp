// An uncompressed SWF file is a header and a list of tags, of which the last is an end tag.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class SwfWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t offset, Facts& /*facts*/) override {
    // The header has a rectangle of four numbers, whose width in bits comes first.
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

std::unique_ptr<Walker> swfWalker(ByteView start) {
  return start.has(0, "FWS") ? std::make_unique<SwfWalker>() : nullptr;
}

}  // namespace rdv::framing
