#pragma once

#include <array>
#include <cstdint>
#include <vector>

// The contexts and rANS frequency tables of the `screen` reference decoder (docs/format/screen-header.md, from
// "Contexts" on).
namespace rdv::reference {

enum class Family : uint8_t {
  kPhoto,
  kFresh,
  kIndex,
  kVector,
  kCopy,
  kBase,
  kPredictor,
  kSource,
  kClass,
  kLiteral,
  kCell,
  kMode,
  kTile,
};

inline constexpr int kContexts = 1278;

int contextNumber(Family family, int context);
int tokenCount(int contextNumber);

// Holds cumulative frequencies: token t has the range [start[t], start[t + 1]) out of 4096.
struct Table {
  std::array<uint16_t, 33> start{};

  [[nodiscard]] uint32_t frequency(int token) const { return start[token + 1] - start[token]; }
};

// Levels that are missing at the end are 0.
Table makeTable(int contextNumber, std::vector<int> levels);
const std::vector<Table>& startTables();

}  // namespace rdv::reference
