#pragma once

#include <span>

#include "tests/reference/state.h"

// The reference decoder of the `screen` codec. It is slow, and follows docs/format/screen*.md step by step. The codec
// tests and fuzzers use it to check the specification against the product, so it must share no code with the product.
namespace rdv::reference {

enum class PacketKind : uint8_t { kKey, kDelta, kRepeat };

// The planes of a stream, which hold its latest picture.
class Planes {
 public:
  explicit Planes(const std::vector<Shape>& shapes);

  [[nodiscard]] std::span<State> states() { return states_; }
  [[nodiscard]] std::vector<Image> picture() const;
  [[nodiscard]] uint64_t digest() const;

 private:
  std::vector<State> states_;
};

class Decoder {
 public:
  explicit Decoder(const std::vector<Shape>& shapes) : planes_(shapes) {}

  // Throws Damage if the packet breaks a rule. The picture is checked against `digest` if one is given.
  const Planes& decode(PacketKind kind, std::span<const uint8_t> packet, std::optional<uint64_t> digest);

 private:
  void decodePlanes(bool key, std::span<const uint8_t> packet);

  Planes planes_;
  bool started_ = false;
};

}  // namespace rdv::reference
