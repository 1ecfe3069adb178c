#pragma once

#include <span>

#include "tests/reference/generate/random.h"
#include "tests/reference/state.h"

// The stream generator's header writer and rANS encoder, which are the inverses of header.h and symbols.h. Where a
// value has several valid codes, they pick one at random.
namespace rdv::reference {

// One rANS step: a token's range out of 2^bits, or raw bits, which have the frequency 1.
struct Symbol {
  uint32_t start = 0;
  uint32_t frequency = 0;
  int bits = 0;
};

std::vector<uint8_t> writeSegment(std::span<const Symbol> symbols, Random& random);
std::vector<uint8_t> writeHeaders(std::span<const Header> headers, Random& random);

}  // namespace rdv::reference
