#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/archive/model/format.h"
#include "codec/archive/model/hash_table.h"
#include "codec/archive/model/neighbours.h"
#include "codec/archive/model/parameters.h"

// Codes a word of a drawing that no candidate had, channel by channel and from the highest bit down. Each bit mixes two
// kinds of evidence. Hashed contexts know the colours that have occurred before. Predictors guess a number, and
// counters learn how far from it the value tends to lie.
namespace rdv::archive {

struct Surroundings {
  Neighbours near;
  Channels channels;
  uint32_t plane;
  uint32_t shape;       // a hash of where the edges lie around the word, which does not depend on the colours
  uint32_t background;  // the colour of the last flat area
};

class LiteralModel {
 public:
  LiteralModel(const Kernels& kernels, Parameters& parameters, int tableBits);
  static uint64_t bytesFor(int tableBits);

  // `refused` lists the candidates that the word is not. There is at least one.
  uint32_t code(RangeCoder& coder, uint32_t source, const Surroundings& around, std::span<const uint32_t> refused);
  // Remembers how the colour lies between the background and the ink around it. The same glyph in other colours can
  // then be predicted.
  void learnShape(uint32_t colour, const Surroundings& around);

 private:
  // The bit histories of one context for up to four bits, as a binary tree. Element 0 holds eight bits of the hash.
  using Bucket = std::array<uint8_t, 16>;
  struct alignas(16) ShapeSample {
    uint32_t shape;
    uint32_t colour;
    uint32_t background;
    uint32_t ink;
  };
  struct Literal;

  void predict(Literal& literal) const;
  void filter(Literal& literal, int which) const;
  void trainFilter(Literal& literal, int which, int value) const;
  void hashContexts(Literal& literal) const;
  int codeChannel(RangeCoder& coder, Literal& literal, int source);
  [[nodiscard]] Bucket& findBucket(uint64_t hash) const;

  const Kernels& kernels_;
  Parameters& parameters_;
  HashTable<std::array<Bucket, 2>> buckets_;
  HashTable<ShapeSample> shapes_;
};

}  // namespace rdv::archive
