// A NUT file ends with an index, whose length stands 12 bytes before the end. Its frames cannot be stepped over without
// the tables in its header, so only the index shows that the file is whole.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

class NutWalker final : public Walker {
 public:
  uint64_t step(ByteView /*record*/, uint64_t /*offset*/, Facts& /*facts*/) override { return UINT64_MAX; }

  [[nodiscard]] bool mayEndInsideRecord() const override { return true; }
  [[nodiscard]] bool lacksTrailer(ByteView end) const override {
    const uint64_t indexBytes = end.bigEndian(0, 8);
    return indexBytes < kEndBytes || indexBytes > INT32_MAX;
  }
};

}  // namespace

std::unique_ptr<Walker> nutWalker(ByteView start) {
  return start.has(0, "nut/multimedia container") ? std::make_unique<NutWalker>() : nullptr;
}

}  // namespace rdv::framing
