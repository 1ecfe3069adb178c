// Holds the scalar routines, which are the reference for the SIMD ones and also finish the ends of their rows.

#include "media/pixel/interleave.h"

namespace rdv {
namespace {

size_t wordBytes(int rowCount) { return rowCount == 2 ? 2 : 4; }

void merge(const Interleaver::Rows& rows, int rowCount, uint8_t* words, size_t count) {
  const size_t bytes = wordBytes(rowCount);
  for (size_t x = 0; x < count; ++x) {
    for (int c = 0; c < rowCount; ++c) words[x * bytes + c] = rows[c][x];
    if (rowCount == 3) words[x * bytes + 3] = 0;
  }
}

void split(const uint8_t* words, const Interleaver::MutableRows& rows, int rowCount, size_t count) {
  const size_t bytes = wordBytes(rowCount);
  for (size_t x = 0; x < count; ++x) {
    for (int c = 0; c < rowCount; ++c) rows[c][x] = words[x * bytes + c];
  }
}

void widen(const uint8_t* pixels, bool reverse, uint8_t* words, size_t count) {
  for (size_t x = 0; x < count; ++x) {
    for (size_t c = 0; c < 3; ++c) words[4 * x + c] = pixels[3 * x + (reverse ? 2 - c : c)];
    words[4 * x + 3] = 0;
  }
}

void narrow(const uint8_t* words, bool reverse, uint8_t* pixels, size_t count) {
  for (size_t x = 0; x < count; ++x) {
    for (size_t c = 0; c < 3; ++c) pixels[3 * x + (reverse ? 2 - c : c)] = words[4 * x + c];
  }
}

}  // namespace

Interleaver scalarInterleaver() { return {merge, split, widen, narrow}; }

}  // namespace rdv
