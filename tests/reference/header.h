#pragma once

#include <span>

#include "tests/reference/state.h"

// screen-header.md, up to "Segments".
namespace rdv::reference {

class Fields {
 public:
  explicit Fields(std::span<const uint8_t> packet) : packet_(packet) {}

  uint32_t bits(int n);
  bool flag() { return bits(1) == 1; }
  uint32_t count(int k);
  int count(int k, int most, Rule rule = Rule::kCount);
  int signedCount(int k, int most) { return unfold(count(k, 2 * most)); }

  [[nodiscard]] size_t bytesRead() const { return (position_ + 7) / 8; }

 private:
  std::span<const uint8_t> packet_;
  size_t position_ = 0;
};

Header readHeader(Fields& in, const State& state, bool key, bool onlyPlane);

// Updates the state as the header of a changed plane says. The frame has no rectangles yet, and unchanged tiles.
Frame beginFrame(State& state, const Header& header);

}  // namespace rdv::reference
