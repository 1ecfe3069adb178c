// The walkers for MPEG program streams and transport streams (ISO/IEC 13818-1). Neither states a length or needs a
// trailer, so truncation can be detected only inside a packet.

#include <utility>

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

constexpr uint64_t kStartCodePrefix = 1;
constexpr uint8_t kProgramEnd = 0xb9;
constexpr uint8_t kPackHeader = 0xba;

class ProgramStreamWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t /*offset*/, ContainerInfo& /*info*/) override {
    // A Video CD has zeros between its packs.
    if (record.bigEndian(0, 3) != kStartCodePrefix) return 1;
    // Start codes up to the end code stand alone. Those above the pack header's are followed by a 16-bit length.
    if (record[3] <= kProgramEnd) return 4;
    if (record[3] != kPackHeader) return 6 + record.bigEndian(4, 2);
    // A pack header has 12 bytes in MPEG-1. In MPEG-2 it has 14, and the last one counts the stuffing bytes that
    // follow.
    const bool mpeg2 = (record[4] & 0xc0) == 0x40;
    return mpeg2 ? 14 + (record[13] & 7) : 12;
  }
};

constexpr uint8_t kSyncByte = 0x47;
constexpr uint64_t kPacketBytes = 188;

class TransportStreamWalker final : public Walker {
 public:
  TransportStreamWalker(uint64_t firstPacket, uint64_t stride) : gap_(firstPacket), stride_(stride) {}

  uint64_t step(ByteView record, uint64_t /*offset*/, ContainerInfo& /*info*/) override {
    if (gap_ > 0) {
      inPacket_ = false;
      return std::exchange(gap_, 0);
    }
    // After stray bytes, a sync byte may be a coincidence until another follows one packet later.
    const bool packet = record[0] == kSyncByte;
    inPacket_ = std::exchange(inSync_, packet) && packet;
    if (!packet) return 1;
    gap_ = stride_ - kPacketBytes;
    return kPacketBytes;
  }

  [[nodiscard]] bool mayEndInsideRecord() const override { return !inPacket_; }

 private:
  uint64_t gap_;  // the bytes before the next packet: a Blu-ray timestamp, or error correction
  uint64_t stride_;
  bool inSync_ = true;
  bool inPacket_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeProgramStreamWalker(ByteView start) {
  const bool matches = start.bigEndian(0, 3) == kStartCodePrefix && start[3] == kPackHeader;
  return matches ? std::make_unique<ProgramStreamWalker>() : nullptr;
}

std::unique_ptr<Walker> makeTransportStreamWalker(ByteView start) {
  // This looks for four sync bytes at equal distances. Blu-ray adds 4 bytes to each packet, and error correction adds
  // 16.
  for (const uint64_t stride : {188, 192, 204}) {
    for (uint64_t first = 0; first < stride; ++first) {
      // A run of equal bytes is more likely a flat picture in some other format.
      const auto isPacket = [&](uint64_t index) {
        return start[first + index * stride] == kSyncByte && start[first + index * stride + 3] != kSyncByte;
      };
      if (std::ranges::all_of(std::array<uint64_t, 4>{0, 1, 2, 3}, isPacket)) {
        return std::make_unique<TransportStreamWalker>(first, stride);
      }
    }
  }
  return nullptr;
}

}  // namespace rdv::framing
