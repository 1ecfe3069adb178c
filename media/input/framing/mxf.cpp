// The walker for MXF. A file is a list of key-length-value (KLV) packets, and its last partition is a footer. A key has
// 16 bytes. The length is in BER: one byte below 0x80, or else a byte whose low bits count the bytes of the length that
// follow.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

constexpr std::string_view kPartitionKey = "\x06\x0e\x2b\x34\x02\x05\x01\x01\x0d\x01\x02\x01\x01";
constexpr uint8_t kHeaderPartition = 2;
constexpr uint8_t kFooterPartition = 4;

bool isPartition(ByteView packet, uint8_t kind) {
  return packet.has(0, kPartitionKey) && packet[kPartitionKey.size()] == kind;
}

class MxfWalker final : public Walker {
 public:
  uint64_t step(ByteView packet, uint64_t /*offset*/, ContainerInfo& /*info*/) override {
    // FFmpeg searches for the next key after stray bytes, too.
    if (!packet.mayStartWith(kPartitionKey.substr(0, 4))) return 1;
    hasFooter_ = hasFooter_ || isPartition(packet, kFooterPartition);
    if (packet[16] < 0x80) return 17 + packet[16];
    const int lengthBytes = std::min(packet[16] & 0x7f, 8);
    return 17 + lengthBytes + std::min<uint64_t>(packet.bigEndian(17, lengthBytes), INT64_MAX);
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t /*size*/) const override {
    return hasFooter_ ? std::nullopt : std::optional("its footer");
  }

 private:
  bool hasFooter_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeMxfWalker(ByteView start) {
  return isPartition(start, kHeaderPartition) ? std::make_unique<MxfWalker>() : nullptr;
}

}  // namespace rdv::framing
