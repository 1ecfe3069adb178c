#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace rdv {

// Moves rows of 8-bit samples into words and back. `count` is in words, and nothing beyond them is touched.
struct Interleaver {
  using Rows = std::array<const uint8_t*, 4>;
  using MutableRows = std::array<uint8_t*, 4>;

  // Between 2, 3 or 4 separate rows and words of 2, 4 or 4 bytes. Three rows get a fourth byte of 0.
  void (*merge)(const Rows& rows, int rowCount, uint8_t* words, size_t count);
  void (*split)(const uint8_t* words, const MutableRows& rows, int rowCount, size_t count);
  // Between pixels of three bytes and words whose fourth byte is 0. `reverse` swaps the first byte and the third.
  void (*widen)(const uint8_t* pixels, bool reverse, uint8_t* words, size_t count);
  void (*narrow)(const uint8_t* words, bool reverse, uint8_t* pixels, size_t count);
};

Interleaver scalarInterleaver();
Interleaver simdInterleaver();  // the best that this CPU can run

}  // namespace rdv
