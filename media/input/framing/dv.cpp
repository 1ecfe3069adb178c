// The walker for raw DV. A file is a list of frames. Each channel of a frame has 10 DIF sequences of 12,000 bytes in
// the 60 Hz system, or 12 in the 50 Hz system. It starts with a header block, whose first byte is 0x1f and whose fourth
// has the top bit set for 50 Hz.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class DvWalker final : public Walker {
 public:
  uint64_t step(ByteView header, uint64_t /*offset*/, ContainerInfo& /*info*/) override {
    if (header[0] != 0x1f) return kStop;
    return (header[3] & 0x80) != 0 ? 144'000 : 120'000;
  }
};

}  // namespace

std::unique_ptr<Walker> makeDvWalker(ByteView start) {
  return (start.bigEndian(0, 4) & 0xffffff7f) == 0x1f07003f ? std::make_unique<DvWalker>() : nullptr;
}

}  // namespace rdv::framing
