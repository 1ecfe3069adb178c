#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "codec/archive/model/follower_tables.h"
#include "codec/archive/model/parameters.h"

// Tries the colours that the tables hold for a word, from the largest context to the smallest. For each it codes one
// decision, which mixes how often every table has seen that colour and the others that are still possible.
namespace rdv::archive {

// What the first stage of the drawing model has found out about a word.
struct Guess {
  uint32_t colour;
  bool isSure;  // If the word gets to the candidates nonetheless, it is not this colour.
  // These describe the left, upper, upper right and upper left neighbours, from the lowest bits up.
  int outcomes;   // two bits each, which say how it was coded
  int agreement;  // one bit each, which says whether it equals its base
  Counter* gate;
};

struct Verdict {
  static constexpr int kMaxRefusals = 10;

  std::optional<uint32_t> colour;  // It is empty if no candidate was right.
  std::array<uint32_t, kMaxRefusals> refused;
  int refusals = 0;
  int longest = kWindowTables;  // the first table of a window that knows any colour
};

class CandidateModel {
 public:
  CandidateModel(const Kernels& kernels, Parameters& parameters, int tableBits)
      : kernels_(kernels), parameters_(parameters), shapes_(tableBits - 2) {}
  static uint64_t bytesFor(int tableBits) { return sizeof(ShapeLine) << (tableBits - 2); }

  void prefetch(const Surroundings& around) const {
    rdv::prefetch(&wideLine(around));
    rdv::prefetch(&narrowLine(around));
  }
  Verdict code(RangeCoder& coder, uint32_t source, const Surroundings& around, const Guess& guess,
               const Entries& entries);

 private:
  // For one shape, the bit histories of whether a candidate was right, by the neighbours that it equals.
  using ShapeLine = std::array<uint8_t, 64>;
  struct Trial;

  [[nodiscard]] ShapeLine& wideLine(const Surroundings& around) const { return shapes_[hashOf(around.shape, 0, 0)]; }
  [[nodiscard]] ShapeLine& narrowLine(const Surroundings& around) const {
    return shapes_[hashOf(around.narrowShape, 0, 1)];
  }
  // Returns the first table that knows the colour, or kTables.
  int useTables(Decision<kCandidateInputs>& decision, const Trial& trial, uint32_t colour);
  bool ask(RangeCoder& coder, bool answer, const Trial& trial, uint32_t colour);

  const Kernels& kernels_;
  Parameters& parameters_;
  HashTable<ShapeLine> shapes_;
};

}  // namespace rdv::archive
