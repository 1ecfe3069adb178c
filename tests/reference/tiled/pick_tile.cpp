#include "tests/reference/tiled/pick_tile.h"

#include <array>

#include "tests/reference/tiled/bit_writer.h"

namespace rdv::reference::tiled {
namespace {

int pickBetween(int least, int most, Dice& dice) {
  if (dice.oneIn(2)) return dice.between(least, most);
  return dice.oneIn(2) ? least : most;
}

// Chance alone would never give all units of a tile the same form, and so never its shortest or longest data.
enum class Style : uint8_t { kShortest, kLongest, kRaw, kMixed };

Style pickStyle(Dice& dice) { return dice.oneIn(2) ? Style::kMixed : static_cast<Style>(dice.below(3)); }

std::vector<Component> unitsOf(const TileSite& tile, int blockSide) {
  std::vector<Component> units;
  for (size_t n = tile.blocks(blockSide).size(); n > 0; --n)
    units.insert(units.end(), tile.live.begin(), tile.live.end());
  return units;
}

int pickCode(int b, Style style, Dice& dice) {
  if (style == Style::kShortest) return 0;
  if (style == Style::kRaw) return b;
  return style == Style::kLongest || dice.oneIn(4) ? b + 1 : dice.between(0, b);
}

void writeRdvideo(BitWriter& out, const TileSite& tile, Dice& dice) {
  const Style style = pickStyle(dice);
  // In a D-frame, a tile with these minima and no distances is unchanged.
  const bool neutral = style == Style::kShortest && !dice.oneIn(3);
  const std::vector<Component> units = unitsOf(tile, 8);
  std::vector<int> codes;
  for (const Component& unit : units) {
    codes.push_back(pickCode(unit.bits, style, dice));
    out.number(codes.back(), tile.fieldBits());
  }
  out.fillByte(dice.word());

  int bitPlanes = 0;
  for (size_t u = 0; u < units.size(); ++u) {
    const int b = units[u].bits;
    const bool split = codes[u] == b + 1;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      int rd = codes[u];
      if (split) {
        rd = style == Style::kLongest ? b : pickBetween(0, b, dice);
        out.number(rd, tile.fieldBits());
      }
      bitPlanes += rd;
    }
    const int minima = split ? 4 : codes[u] < b ? 1 : 0;
    for (int i = 0; i < minima; ++i) out.number(neutral ? 1 << (b - 1) : pickSample(b, dice), minimumBits(units[u]));
  }
  for (int i = 0; i < bitPlanes; ++i) out.number(pickSample(16, dice), 16);
}

int pickLength(Style style, Dice& dice) {
  if (style == Style::kShortest) return 15;
  if (style == Style::kLongest) return 68;
  return style == Style::kRaw || dice.oneIn(4) ? 0 : pickBetween(15, 68, dice);
}

void writeUnaryField(BitWriter& out, int length, Dice& dice) {
  std::array<int, 15> quotients{};
  const int together = pickBetween(0, length - 15, dice);
  quotients[dice.below(15)] = together;
  for (int i = together; i < length - 15; ++i) ++quotients[dice.below(15)];
  for (const int quotient : quotients) {
    for (int i = 0; i < quotient; ++i) out.number(1, 1);
    out.number(0, 1);
  }
}

void writeDpcmGr(BitWriter& out, const TileSite& tile, Dice& dice) {
  const Style style = pickStyle(dice);
  const std::vector<Component> units = unitsOf(tile, 4);
  std::vector<int> lengths;
  for (const Component& unit : units) {
    lengths.push_back(pickLength(style, dice));
    out.number(pickSample(unit.bits, dice), unit.bits);
    out.number(lengths.back(), 7);
  }
  for (size_t u = 0; u < units.size(); ++u) {
    if (lengths[u] == 0) {
      for (int i = 1; i < 16; ++i) out.number(pickSample(units[u].bits, dice), units[u].bits);
    } else {
      out.number(dice.oneIn(8) ? 0 : dice.word(), 30);
      writeUnaryField(out, lengths[u], dice);
    }
  }
  out.fillByte(dice.word());
}

// The spare bits are as random as the others.
void writeValues(BitWriter& out, const TileSite& tile, int count, Dice& dice) {
  const int oddsOfChange = 1 + dice.upTo(64);
  uint32_t value = dice.word();
  for (int i = 0; i < count; ++i) {
    if (dice.oneIn(oddsOfChange)) value = dice.word();
    out.number(value, 8 * tile.valueBytes());
  }
}

void writeDiffIndex(BitWriter& out, const TileSite& tile, Dice& dice) {
  if (tile.key) return writeValues(out, tile, tile.words(), dice);
  const bool empty = dice.oneIn(4);
  const int odds = 1 + dice.upTo(1000);
  std::vector<uint32_t> replaced;
  for (int y = tile.area.y; y < tile.area.y + tile.area.height; ++y) {
    for (int x = tile.area.x; x < tile.area.x + tile.area.width; ++x) {
      const bool set = !empty && dice.oneIn(odds);
      out.number(set ? 1 : 0, 1);
      if (set) replaced.push_back(tile.previous(x, y));
    }
    out.fillByte(0);
  }
  for (const uint32_t old : replaced) {
    const uint32_t word = dice.oneIn(4) ? old : dice.word();
    for (const Component& component : tile.live) out.number(component.of(word), component.bits);
    out.fillByte(dice.word());
  }
}

std::vector<int> pickRuns(int count, int words, Dice& dice) {
  std::vector<int> runs(count, 1);
  const int largestStep = dice.oneIn(2) ? 255 : 3;
  for (int left = words - count; left > 0;) {
    int& run = runs[dice.below(count)];
    const int step = std::min({pickBetween(1, largestStep, dice), 256 - run, left});
    run += step;
    left -= step;
  }
  return runs;
}

void writeRle(BitWriter& out, const TileSite& tile, Dice& dice) {
  const int w = tile.words();
  const int v = tile.valueBytes();
  const int fewestRuns = (w + 255) / 256;
  const int mostRuns = (w * v - 1) / (1 + v);
  if (mostRuns < fewestRuns || dice.oneIn(4)) return writeValues(out, tile, w, dice);
  const int count = fewestRuns + dice.upTo(mostRuns - fewestRuns);
  for (const int run : pickRuns(count, w, dice)) out.number(run - 1, 8);
  writeValues(out, tile, count, dice);
}

}  // namespace

int pickSample(int bits, Dice& dice) { return pickBetween(0, (1 << bits) - 1, dice); }

std::vector<uint8_t> pickTile(Codec codec, const TileSite& tile, Dice& dice) {
  BitWriter out;
  if (codec == Codec::kRdvideo) writeRdvideo(out, tile, dice);
  if (codec == Codec::kDpcmGr) writeDpcmGr(out, tile, dice);
  if (codec == Codec::kDiffIndex) writeDiffIndex(out, tile, dice);
  if (codec == Codec::kRle) writeRle(out, tile, dice);
  return out.bytes();
}

}  // namespace rdv::reference::tiled
