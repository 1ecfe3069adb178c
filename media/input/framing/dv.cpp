// A DV file is a list of frames. Each channel of a frame has 10 or 12 sequences of 12,000 bytes.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class DvWalker final : public Walker {
 public:
  uint64_t step(ByteView header, uint64_t /*offset*/, Facts& /*facts*/) override {
    if (header[0] != 0x1f) return kStop;
    return (header[3] & 0x80) != 0 ? 144'000 : 120'000;
  }
};

}  // namespace

std::unique_ptr<Walker> dvWalker(ByteView start) {
  return (start.bigEndian(0, 4) & 0xffffff7f) == 0x1f07003f ? std::make_unique<DvWalker>() : nullptr;
}

}  // namespace rdv::framing
