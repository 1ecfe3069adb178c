#pragma once

#include <optional>
#include <span>

#include "tests/reference/decoder.h"

// A slow decoder of the four tiled codecs that follows docs/format/tiled.md and their own pages step by step. It checks
// the text against the product, so it must share no code with the product.
namespace rdv::reference::tiled {

enum class Codec : uint8_t { kRdvideo = 2, kDpcmGr = 3, kDiffIndex = 4, kRle = 5 };

inline bool hasDeltas(Codec codec) { return codec == Codec::kRdvideo || codec == Codec::kDiffIndex; }

// Its text names the broken rule.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Decoder {
 public:
  Decoder(Codec codec, const std::vector<Shape>& shapes);

  // Throws Damage. Without a digest, any picture passes. A repeat has no packet, so its bytes are not looked at.
  void decode(PacketKind kind, std::span<const uint8_t> packet, std::optional<uint64_t> digest);

  // Of the last frame that was not damaged. Before the first, all words are 0.
  [[nodiscard]] const std::vector<Image>& picture() const { return picture_; }
  [[nodiscard]] uint64_t digest() const { return digestOf(picture_); }

 private:
  [[nodiscard]] std::vector<Image> decodePacket(bool key, std::span<const uint8_t> packet) const;
  [[nodiscard]] uint64_t digestOf(const std::vector<Image>& images) const;

  Codec codec_;
  std::vector<Shape> shapes_;
  std::vector<Image> picture_;
  bool started_ = false;
};

}  // namespace rdv::reference::tiled
