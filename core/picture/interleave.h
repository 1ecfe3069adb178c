#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The inner loops that pack and unpack 8-bit formats, for media/ and for the conversion to RGB in stream/. Each has a
// scalar version and a SIMD version, and a test compares the two.
namespace rdv {

// In each routine `count` is the number of words, and nothing beyond them is read or written.
struct Interleaver {
  using Rows = std::array<const uint8_t*, 4>;
  using MutableRows = std::array<uint8_t*, 4>;

  // Two components make a word of two bytes, and three or four a word of four. With three, the last byte is 0.
  static constexpr size_t wordBytes(int components) { return components == 2 ? 2 : 4; }

  // These interleave one row of bytes for each component into a row of words, as for gbrp, and back.
  void (*merge)(const Rows& rows, int components, uint8_t* words, size_t count);
  void (*split)(const uint8_t* words, const MutableRows& rows, int components, size_t count);
  // These turn pixels of three bytes, as in rgb24, into words whose fourth byte is 0, and back. `reverse` swaps the
  // first byte with the third.
  void (*addPaddingByte)(const uint8_t* pixels, bool reverse, uint8_t* words, size_t count);
  void (*dropPaddingByte)(const uint8_t* words, bool reverse, uint8_t* pixels, size_t count);
};

Interleaver scalarInterleaver();
// Returns the routines for the widest vectors that this CPU has.
Interleaver simdInterleaver();

}  // namespace rdv
