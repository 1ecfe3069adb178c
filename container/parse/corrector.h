#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "container/parse/chunk_input.h"

// Sync and repeats chunks hold no pixels, but every later frame of their group depends on them. They are so small that
// their true bytes can be searched for: a candidate counts if it passes a 32-bit checksum.
namespace rdv::container {

class Corrector {
 public:
  // Returns the true bytes of the damaged chunk at the input's place, if it is a sync or repeats chunk with one wrong
  // byte, or a repeats chunk at a steady rate with any number of them. `link` is empty where no repeat can come.
  std::optional<std::vector<uint8_t>> correct(ChunkInput& input, std::optional<uint32_t> link);

 private:
  std::optional<std::vector<uint8_t>> correctHeader(ChunkInput& input, std::optional<uint32_t> link);
  std::optional<std::vector<uint8_t>> correctBody(Bytes damaged, const ChunkHeader& header, uint32_t link);
  std::optional<std::vector<uint8_t>> guessRepeats(ChunkInput& input, uint32_t link);
  bool passes(Bytes chunk, const ChunkHeader& header, uint32_t link);
  bool spend(uint64_t bytes);

  // The bytes that may still be hashed. This bounds the time that a file of nothing but damage can take.
  uint64_t budget_ = uint64_t{1} << 31;
};

}  // namespace rdv::container
