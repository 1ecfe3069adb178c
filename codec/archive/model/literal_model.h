#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/archive/model/hash_table.h"
#include "codec/archive/model/literal_predictors.h"

// Codes a word of a drawing that no candidate had, channel by channel and from the highest bit down. Each bit mixes two
// kinds of evidence. Hashed contexts know the values that have occurred before. Predictors guess a number, and counters
// learn how far from it the value tends to lie.
namespace rdv::archive {

class LiteralModel {
 public:
  LiteralModel(const Kernels& kernels, Parameters& parameters, int tableBits)
      : kernels_(kernels), parameters_(parameters), buckets_(tableBits), samples_(tableBits - 2) {}
  static uint64_t bytesFor(int tableBits) {
    return uint64_t{2 * sizeof(Bucket) + sizeof(ShapeSample) / 4} << tableBits;
  }

  // `refused` lists the candidates that the word is not. There is at least one.
  uint32_t code(RangeCoder& coder, uint32_t source, const Surroundings& around, std::span<const uint32_t> refused);
  // Remembers how the colour lies between the background and the ink around it. The same glyph in other colours can
  // then be predicted.
  void learnShape(uint32_t colour, const Surroundings& around);

 private:
  // The bit histories of one context for up to four bits, as a binary tree. Element 0 holds eight bits of the hash.
  using Bucket = std::array<uint8_t, 16>;
  struct Literal;

  [[nodiscard]] ShapeSample& sampleOf(const Surroundings& around) const {
    return samples_[hashOf(around.shape, 0, around.plane)];
  }
  void findBuckets(Literal& literal) const;
  bool codeBit(RangeCoder& coder, bool one, const Literal& literal);

  const Kernels& kernels_;
  Parameters& parameters_;
  HashTable<std::array<Bucket, 2>> buckets_;
  HashTable<ShapeSample> samples_;
};

}  // namespace rdv::archive
