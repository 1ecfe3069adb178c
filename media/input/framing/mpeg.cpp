// MPEG program and transport streams state no length and need no trailer, so only a cut inside a packet shows.

#include <utility>

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

constexpr uint64_t kStartCodePrefix = 1;
constexpr uint8_t kProgramEnd = 0xb9;
constexpr uint8_t kPackHeader = 0xba;

class ProgramStreamWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t /*offset*/, Facts& /*facts*/) override {
    // A Video CD has zeros between its packs.
    if (record.bigEndian(0, 3) != kStartCodePrefix) return 1;
    if (record[3] <= kProgramEnd) return 4;
    if (record[3] != kPackHeader) return 6 + record.bigEndian(4, 2);
    const bool mpeg2 = (record[4] & 0xc0) == 0x40;
    return mpeg2 ? 14 + (record[13] & 7) : 12;
  }
};

constexpr uint8_t kSyncByte = 0x47;
constexpr uint64_t kPacketBytes = 188;

class TransportStreamWalker final : public Walker {
 public:
  TransportStreamWalker(uint64_t firstPacket, uint64_t stride) : gap_(firstPacket), stride_(stride) {}

  uint64_t step(ByteView record, uint64_t /*offset*/, Facts& /*facts*/) override {
    if (gap_ > 0) {
      inPacket_ = false;
      return std::exchange(gap_, 0);
    }
    // After stray bytes, a sync byte may be chance until another follows it.
    const bool packet = record[0] == kSyncByte;
    inPacket_ = std::exchange(inStep_, packet) && packet;
    if (!packet) return 1;
    gap_ = stride_ - kPacketBytes;
    return kPacketBytes;
  }

  [[nodiscard]] bool mayEndInsideRecord() const override { return !inPacket_; }

 private:
  uint64_t gap_;  // the bytes before the next packet: a Blu-ray timestamp, or error correction
  uint64_t stride_;
  bool inStep_ = true;
  bool inPacket_ = false;
};

}  // namespace

std::unique_ptr<Walker> programStreamWalker(ByteView start) {
  const bool matches = start.bigEndian(0, 3) == kStartCodePrefix && start[3] == kPackHeader;
  return matches ? std::make_unique<ProgramStreamWalker>() : nullptr;
}

std::unique_ptr<Walker> transportStreamWalker(ByteView start) {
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
