// The walker for NUT. A file ends with an index, whose 64-bit length starts 12 bytes before the end. Frames cannot be
// stepped over without the tables in the header, so the walker treats the file as one endless record and only checks
// that this length is plausible.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class NutWalker final : public Walker {
 public:
  uint64_t step(ByteView /*record*/, uint64_t /*offset*/, ContainerInfo& /*info*/) override { return UINT64_MAX; }

  [[nodiscard]] bool mayEndInsideRecord() const override { return true; }
  [[nodiscard]] bool lacksTrailer(ByteView end) const override {
    const uint64_t indexBytes = end.bigEndian(0, 8);
    return indexBytes < kEndBytes || indexBytes > INT32_MAX;
  }
};

}  // namespace

std::unique_ptr<Walker> makeNutWalker(ByteView start) {
  return start.has(0, "nut/multimedia container") ? std::make_unique<NutWalker>() : nullptr;
}

}  // namespace rdv::framing
