#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "container/parse/chunk_input.h"

// Brute-force error correction of small chunks, for a Reader that tolerates damage (docs/format/container.md,
// "Reading"). Sync and repeats chunks hold no pixels, but every later frame of their group depends on them. They are
// small enough to search for their original bytes: the corrector tries candidates until one passes a 32-bit checksum.
namespace rdv::container {

class Corrector {
 public:
  // Returns the original bytes of the damaged chunk at the input's position, if it is a sync or repeats chunk with one
  // wrong byte, or a repeats chunk at a steady frame rate with any number of wrong bytes. `link` seeds the checksum of
  // a repeats chunk, and is empty if none can come here.
  std::optional<std::vector<uint8_t>> correct(ChunkInput& input, std::optional<uint32_t> link);

 private:
  std::optional<std::vector<uint8_t>> correctHeader(ChunkInput& input, std::optional<uint32_t> link);
  std::optional<std::vector<uint8_t>> correctBody(Bytes damaged, const ChunkHeader& header, uint32_t link);
  std::optional<std::vector<uint8_t>> guessRepeats(ChunkInput& input, uint32_t link);
  bool passes(Bytes chunk, const ChunkHeader& header, uint32_t link);
  // Charges one attempt on this many bytes to the budget, and returns whether any of it is left.
  bool spend(uint64_t bytes);

  // The bytes that may still be hashed. This bounds the time that a file of nothing but damage can take.
  uint64_t budget_ = uint64_t{1} << 31;
};

}  // namespace rdv::container
