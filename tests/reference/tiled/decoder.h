#pragma once

#include <optional>
#include <span>

#include "tests/reference/decoder.h"

// The reference decoder of the four tiled codecs. It is slow, and follows docs/format/tiled.md and the codecs' own
// pages step by step. The codec tests and fuzzers use it to check the specification against the product, so it must
// share no code with the product.
namespace rdv::reference::tiled {

enum class Codec : uint8_t { kRdvideo = 2, kDpcmGr = 3, kDiffIndex = 4, kRle = 5 };

inline bool hasDeltas(Codec codec) { return codec == Codec::kRdvideo || codec == Codec::kDiffIndex; }

// The message names the rule that the packet broke.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Decoder {
 public:
  Decoder(Codec codec, const std::vector<Shape>& shapes);

  // Throws Damage if the packet breaks a rule. The picture is checked against `digest` if one is given. For a repeat,
  // `packet` is ignored.
  void decode(PacketKind kind, std::span<const uint8_t> packet, std::optional<uint64_t> digest);

  // Both describe the last undamaged frame. Before the first frame, all words are 0.
  [[nodiscard]] const std::vector<Image>& picture() const { return picture_; }
  [[nodiscard]] uint64_t digest() const { return pictureDigest(picture_); }

 private:
  [[nodiscard]] std::vector<Image> decodePacket(bool key, std::span<const uint8_t> packet) const;
  [[nodiscard]] uint64_t pictureDigest(const std::vector<Image>& images) const;

  Codec codec_;
  std::vector<Shape> shapes_;
  std::vector<Image> picture_;
  bool started_ = false;
};

}  // namespace rdv::reference::tiled
