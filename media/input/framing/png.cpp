// The walker for PNG and APNG. An image is a signature and a list of chunks that ends with "IEND", and a stream of
// several images repeats the signature. A chunk is a 32-bit length, a type, the data and a CRC. An APNG's "acTL" chunk
// counts its frames and its plays.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";

class PngWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t /*offset*/, ContainerInfo& info) override {
    if (ended_) {
      if (!record.mayStartWith(kSignature)) return kStop;
      ended_ = false;
      ++info.images;
      return kSignature.size();
    }
    if (record.has(4, "acTL")) {
      info.images = record.bigEndian(8, 4);
      info.playCount = static_cast<uint32_t>(record.bigEndian(12, 4));
    }
    inHeaders_ = inHeaders_ && !record.has(4, "IDAT");
    ended_ = record.has(4, "IEND");
    return 12 + record.bigEndian(0, 4);
  }

  [[nodiscard]] bool inHeaders() const override { return inHeaders_; }
  [[nodiscard]] std::optional<std::string> missingPart(uint64_t /*size*/) const override {
    return ended_ ? std::nullopt : std::optional("its end chunk");
  }

 private:
  bool inHeaders_ = true;
  bool ended_ = true;
};

}  // namespace

std::unique_ptr<Walker> makePngWalker(ByteView start) {
  return start.has(0, kSignature) ? std::make_unique<PngWalker>() : nullptr;
}

}  // namespace rdv::framing
