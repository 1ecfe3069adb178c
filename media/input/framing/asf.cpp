// The walker for ASF and WMV. A file is a header object, a data object with packets of one size, and indexes. An object
// starts with a 16-byte GUID and a 64-bit size. A broadcast, which is what a muxer writes to a pipe, states no size but
// that of its packets.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

using namespace std::string_view_literals;

// These are the first halves of the objects' GUIDs.
constexpr auto kHeader = "\x30\x26\xb2\x75\x8e\x66\xcf\x11"sv;
constexpr auto kFileProperties = "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11"sv;
constexpr auto kData = "\x36\x26\xb2\x75\x8e\x66\xcf\x11"sv;
constexpr auto kSimpleIndex = "\x90\x08\x00\x33\xb1\xe5\xcf\x11"sv;
constexpr auto kIndex = "\xd3\x29\xe2\xd6\xda\x35\xd1\x11"sv;

constexpr uint64_t kObjectHeaderBytes = 24;
constexpr uint8_t kErrorCorrectionFlags = 0x82;  // the first byte of a data packet

class AsfWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t offset, ContainerInfo& /*info*/) override {
    // The objects inside the header object follow its count of them and two reserved bytes.
    if (offset == 0) return kObjectHeaderBytes + 6;
    if (record.has(0, kFileProperties)) {
      // The file's size is at offset 40, the flags are at 88, and the packet size is at 92.
      broadcast_ = (record[88] & 1) != 0;
      statedSize_ = broadcast_ ? 0 : record.littleEndian(40, 8);
      packetBytes_ = record.littleEndian(92, 4);
    } else if (record.has(0, kData)) {
      afterHeader_ = true;
      // If the object's size is unknown, the packets are walked. They follow a file ID, a count and two reserved bytes.
      if (broadcast_ || record.littleEndian(16, 8) == 0) return kObjectHeaderBytes + 26;
    } else if (afterHeader_) {
      if (record[0] == kErrorCorrectionFlags) return packetBytes_;
      if (!record.mayStartWith(kSimpleIndex) && !record.mayStartWith(kIndex)) return kStop;
      hasIndex_ = true;
    }
    return std::max(kObjectHeaderBytes, record.littleEndian(16, 8));
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t size) const override {
    // An index is written last, so a file that has one is complete whatever its header says.
    return !hasIndex_ && statedSize_ > size ? std::optional(describeMissingBytes(statedSize_, size)) : std::nullopt;
  }

 private:
  uint64_t statedSize_ = 0;
  uint64_t packetBytes_ = 0;
  bool broadcast_ = false;
  bool afterHeader_ = false;
  bool hasIndex_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeAsfWalker(ByteView start) {
  return start.has(0, kHeader) ? std::make_unique<AsfWalker>() : nullptr;
}

}  // namespace rdv::framing
