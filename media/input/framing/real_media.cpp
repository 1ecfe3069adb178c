// The walker for RealMedia. A file is a list of chunks, each with a type and a 32-bit size. The 18-byte header of the
// "DATA" chunk counts the packets at offset 10, unless the file was written to a pipe. A packet starts with a 16-bit
// version, which is 0 or 1, and a 16-bit length.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class RealMediaWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t /*offset*/, ContainerInfo& /*info*/) override {
    constexpr uint64_t kPacketHeaderBytes = 12;
    if (!inData_) {
      inData_ = record.has(0, "DATA");
      if (!inData_) return record.bigEndian(4, 4);
      statedPackets_ = record.bigEndian(10, 4);
      return 18;
    }
    const uint64_t length = record.bigEndian(2, 2);
    if (record.bigEndian(0, 2) > 1 || length < kPacketHeaderBytes) {
      hasDataAfterPackets_ = record.size() >= 4;
      return kStop;
    }
    ++packets_;
    return length;
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t /*size*/) const override {
    return packets_ < statedPackets_ && !hasDataAfterPackets_ ? std::optional("packets that its header counts")
                                                              : std::nullopt;
  }

 private:
  uint64_t statedPackets_ = 0;
  uint64_t packets_ = 0;
  bool inData_ = false;
  bool hasDataAfterPackets_ = false;  // the file goes on, so a shortfall of packets is no truncation
};

}  // namespace

std::unique_ptr<Walker> makeRealMediaWalker(ByteView start) {
  return start.has(0, ".RMF") ? std::make_unique<RealMediaWalker>() : nullptr;
}

}  // namespace rdv::framing
