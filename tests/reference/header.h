#pragma once

#include <span>

#include "tests/reference/state.h"

// Parses the plane headers of a `screen` packet for the reference decoder (docs/format/screen-header.md, "Fields" and
// "A plane's header").
namespace rdv::reference {

// Reads the header's bit fields. A count is an Exp-Golomb code of order `k`.
class HeaderReader {
 public:
  explicit HeaderReader(std::span<const uint8_t> packet) : packet_(packet) {}

  uint32_t bits(int n);
  bool flag() { return bits(1) == 1; }
  uint32_t count(int k);
  int count(int k, int max, Rule rule = Rule::kCount);
  int signedCount(int k, int max) { return unfold(count(k, 2 * max)); }

  [[nodiscard]] size_t bytesRead() const { return (position_ + 7) / 8; }

 private:
  std::span<const uint8_t> packet_;
  size_t position_ = 0;
};

Header readHeader(HeaderReader& in, const State& state, bool key, bool onlyPlane);

// Applies a changed plane's header to the state. Returns a frame with no block copies, whose tiles are all unchanged.
Frame beginFrame(State& state, const Header& header);

}  // namespace rdv::reference
