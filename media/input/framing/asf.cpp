// An ASF or WMV file is a header object, a data object with packets of one size, and indexes. A broadcast, which is
// what a pipe gets, states no sizes but that of its packets.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

using namespace std::string_view_literals;

// The first halves of the objects' GUIDs.
constexpr auto kHeader = "\x30\x26\xb2\x75\x8e\x66\xcf\x11"sv;
constexpr auto kFileProperties = "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11"sv;
constexpr auto kData = "\x36\x26\xb2\x75\x8e\x66\xcf\x11"sv;
constexpr auto kSimpleIndex = "\x90\x08\x00\x33\xb1\xe5\xcf\x11"sv;
constexpr auto kIndex = "\xd3\x29\xe2\xd6\xda\x35\xd1\x11"sv;

constexpr uint64_t kObjectHeaderBytes = 24;
constexpr uint8_t kPacketStart = 0x82;

class AsfWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t offset, Facts& /*facts*/) override {
    if (offset == 0) return kObjectHeaderBytes + 6;
    if (record.has(0, kFileProperties)) {
      broadcast_ = (record[88] & 1) != 0;
      statedSize_ = broadcast_ ? 0 : record.littleEndian(40, 8);
      packetBytes_ = record.littleEndian(92, 4);
    } else if (record.has(0, kData)) {
      afterHeader_ = true;
      if (broadcast_ || record.littleEndian(16, 8) == 0) return kObjectHeaderBytes + 26;
    } else if (afterHeader_) {
      if (record[0] == kPacketStart) return packetBytes_;
      if (!record.mayStartWith(kSimpleIndex) && !record.mayStartWith(kIndex)) return kStop;
      hasIndex_ = true;
    }
    return std::max(kObjectHeaderBytes, record.littleEndian(16, 8));
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t size) const override {
    return !hasIndex_ && statedSize_ > size ? std::optional(lastBytes(statedSize_, size)) : std::nullopt;
  }

 private:
  uint64_t statedSize_ = 0;
  uint64_t packetBytes_ = 0;
  bool broadcast_ = false;
  bool afterHeader_ = false;
  bool hasIndex_ = false;
};

}  // namespace

std::unique_ptr<Walker> asfWalker(ByteView start) {
  return start.has(0, kHeader) ? std::make_unique<AsfWalker>() : nullptr;
}

}  // namespace rdv::framing
