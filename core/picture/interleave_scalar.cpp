// Holds the scalar routines, which are the reference for the SIMD ones and also finish the ends of their rows.

#include "core/picture/interleave.h"

namespace rdv {
namespace {

void merge(const Interleaver::Rows& rows, int components, uint8_t* words, size_t count) {
  const size_t bytes = Interleaver::wordBytes(components);
  for (size_t x = 0; x < count; ++x) {
    for (int c = 0; c < components; ++c) words[x * bytes + c] = rows[c][x];
    if (components == 3) words[x * bytes + 3] = 0;
  }
}

void split(const uint8_t* words, const Interleaver::MutableRows& rows, int components, size_t count) {
  const size_t bytes = Interleaver::wordBytes(components);
  for (size_t x = 0; x < count; ++x) {
    for (int c = 0; c < components; ++c) rows[c][x] = words[x * bytes + c];
  }
}

void addPaddingByte(const uint8_t* pixels, bool reverse, uint8_t* words, size_t count) {
  for (size_t x = 0; x < count; ++x) {
    for (size_t c = 0; c < 3; ++c) words[4 * x + c] = pixels[3 * x + (reverse ? 2 - c : c)];
    words[4 * x + 3] = 0;
  }
}

void dropPaddingByte(const uint8_t* words, bool reverse, uint8_t* pixels, size_t count) {
  for (size_t x = 0; x < count; ++x) {
    for (size_t c = 0; c < 3; ++c) pixels[3 * x + (reverse ? 2 - c : c)] = words[4 * x + c];
  }
}

}  // namespace

Interleaver scalarInterleaver() { return {merge, split, addPaddingByte, dropPaddingByte}; }

}  // namespace rdv
