// The walker for GIF. After a 13-byte header and a global colour table, a file is a list of extensions ('!') and images
// (','), and ends with a trailer (';'). Each extension or image ends with a chain of sub-blocks. A sub-block starts
// with its length, and an empty one ends the chain.

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

// The top bit says that there is a table. It has 2^(n + 1) colours of 3 bytes, where n is the low three bits.
uint64_t colourTableBytes(uint8_t flags) { return (flags & 0x80) != 0 ? uint64_t{6} << (flags & 7) : 0; }

class GifWalker final : public Walker {
 public:
  uint64_t step(ByteView record, uint64_t offset, ContainerInfo& info) override {
    if (offset == 0) return 13 + colourTableBytes(record[10]);
    if (inSubBlocks_) {
      inSubBlocks_ = record[0] != 0;
      return 1 + record[0];
    }
    switch (record[0]) {
      case '!':
        readLoopCount(record, info);
        inSubBlocks_ = true;
        return 2;
      case ',':
        ++info.images;
        inHeaders_ = false;
        inSubBlocks_ = true;
        // An image has a 10-byte descriptor that ends with flags, its own colour table, and a byte for the LZW code
        // size.
        return 11 + colourTableBytes(record[9]);
      case 0:  // Some encoders leave a stray terminator between two blocks.
        return 1;
      default:
        hasTrailer_ = record[0] == ';';
        return kStop;
    }
  }

  [[nodiscard]] bool inHeaders() const override { return inHeaders_; }
  [[nodiscard]] std::optional<std::string> missingPart(uint64_t /*size*/) const override {
    return hasTrailer_ ? std::nullopt : std::optional("its trailer");
  }

 private:
  static void readLoopCount(ByteView extension, ContainerInfo& info) {
    if (!extension.has(1, "\xff\x0bNETSCAPE2.0\x03\x01") && !extension.has(1, "\xff\013ANIMEXTS1.0\x03\x01")) return;
    // The field counts the repetitions after the first play.
    const auto repetitions = static_cast<uint32_t>(extension.littleEndian(16, 2));
    info.playCount = repetitions == 0 ? 0 : repetitions + 1;
  }

  bool inHeaders_ = true;
  bool inSubBlocks_ = false;
  bool hasTrailer_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeGifWalker(ByteView start) {
  return start.has(0, "GIF87a") || start.has(0, "GIF89a") ? std::make_unique<GifWalker>() : nullptr;
}

}  // namespace rdv::framing
