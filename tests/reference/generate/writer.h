#pragma once

#include <span>

#include "tests/reference/generate/dice.h"
#include "tests/reference/state.h"

// The inverses of the readers. Where a value has several codes, the dice choose.
namespace rdv::reference {

// A token, or raw bits with the frequency 1.
struct Symbol {
  uint32_t start = 0;
  uint32_t frequency = 0;
  int bits = 0;
};

std::vector<uint8_t> writeSegment(std::span<const Symbol> symbols, Dice& dice);
std::vector<uint8_t> writeHeaders(std::span<const Header> headers, Dice& dice);

}  // namespace rdv::reference
