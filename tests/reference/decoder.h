#pragma once

#include <span>

#include "tests/reference/state.h"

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

  // Throws Damage. Without a digest, any picture passes.
  const Planes& decode(PacketKind kind, std::span<const uint8_t> packet, std::optional<uint64_t> digest);

 private:
  void decodePlanes(bool key, std::span<const uint8_t> packet);

  Planes planes_;
  bool started_ = false;
};

}  // namespace rdv::reference
