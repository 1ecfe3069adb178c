#include "tests/reference/tiled/pick_tile.h"

#include <array>

#include "tests/reference/tiled/bit_writer.h"

namespace rdv::reference::tiled {
namespace {

int pickBetween(int min, int max, Random& random) {
  if (random.oneIn(2)) return random.between(min, max);
  return random.oneIn(2) ? min : max;
}

// A style gives all units of a tile the same form. Independent choices would never yield its shortest or longest data.
enum class Style : uint8_t { kShortest, kLongest, kRaw, kMixed };

Style pickStyle(Random& random) { return random.oneIn(2) ? Style::kMixed : static_cast<Style>(random.below(3)); }

std::vector<Component> unitComponents(const TileContext& tile, int blockSide) {
  std::vector<Component> units;
  for (size_t n = tile.blocks(blockSide).size(); n > 0; --n)
    units.insert(units.end(), tile.live.begin(), tile.live.end());
  return units;
}

int pickCode(int b, Style style, Random& random) {
  if (style == Style::kShortest) return 0;
  if (style == Style::kRaw) return b;
  return style == Style::kLongest || random.oneIn(4) ? b + 1 : random.between(0, b);
}

void writeRdvideo(BitWriter& out, const TileContext& tile, Random& random) {
  const Style style = pickStyle(random);
  // In a D-frame, a tile with these minima and no distances is unchanged.
  const bool neutral = style == Style::kShortest && !random.oneIn(3);
  const std::vector<Component> units = unitComponents(tile, 8);
  std::vector<int> codes;
  for (const Component& unit : units) {
    codes.push_back(pickCode(unit.bits, style, random));
    out.number(codes.back(), tile.fieldBits());
  }
  out.fillByte(random.word());

  int bitPlanes = 0;
  for (size_t u = 0; u < units.size(); ++u) {
    const int b = units[u].bits;
    const bool split = codes[u] == b + 1;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      int rd = codes[u];
      if (split) {
        rd = style == Style::kLongest ? b : pickBetween(0, b, random);
        out.number(rd, tile.fieldBits());
      }
      bitPlanes += rd;
    }
    const int minima = split ? 4 : codes[u] < b ? 1 : 0;
    for (int i = 0; i < minima; ++i) out.number(neutral ? 1 << (b - 1) : pickSample(b, random), minimumBits(units[u]));
  }
  for (int i = 0; i < bitPlanes; ++i) out.number(pickSample(16, random), 16);
}

int pickLength(Style style, Random& random) {
  if (style == Style::kShortest) return 15;
  if (style == Style::kLongest) return 68;
  return style == Style::kRaw || random.oneIn(4) ? 0 : pickBetween(15, 68, random);
}

void writeUnaryField(BitWriter& out, int length, Random& random) {
  std::array<int, 15> quotients{};
  const int together = pickBetween(0, length - 15, random);
  quotients[random.below(15)] = together;
  for (int i = together; i < length - 15; ++i) ++quotients[random.below(15)];
  for (const int quotient : quotients) {
    for (int i = 0; i < quotient; ++i) out.number(1, 1);
    out.number(0, 1);
  }
}

void writeDpcmGr(BitWriter& out, const TileContext& tile, Random& random) {
  const Style style = pickStyle(random);
  const std::vector<Component> units = unitComponents(tile, 4);
  std::vector<int> lengths;
  for (const Component& unit : units) {
    lengths.push_back(pickLength(style, random));
    out.number(pickSample(unit.bits, random), unit.bits);
    out.number(lengths.back(), 7);
  }
  for (size_t u = 0; u < units.size(); ++u) {
    if (lengths[u] == 0) {
      for (int i = 1; i < 16; ++i) out.number(pickSample(units[u].bits, random), units[u].bits);
    } else {
      out.number(random.oneIn(8) ? 0 : random.word(), 30);
      writeUnaryField(out, lengths[u], random);
    }
  }
  out.fillByte(random.word());
}

// The spare bits are as random as the others.
void writeValues(BitWriter& out, const TileContext& tile, int count, Random& random) {
  const int oddsOfChange = 1 + random.upTo(64);
  uint32_t value = random.word();
  for (int i = 0; i < count; ++i) {
    if (random.oneIn(oddsOfChange)) value = random.word();
    out.number(value, 8 * tile.valueBytes());
  }
}

void writeDiffIndex(BitWriter& out, const TileContext& tile, Random& random) {
  if (tile.key) return writeValues(out, tile, tile.words(), random);
  const bool empty = random.oneIn(4);
  const int odds = 1 + random.upTo(1000);
  std::vector<uint32_t> replaced;
  for (int y = tile.area.y; y < tile.area.y + tile.area.height; ++y) {
    for (int x = tile.area.x; x < tile.area.x + tile.area.width; ++x) {
      const bool set = !empty && random.oneIn(odds);
      out.number(set ? 1 : 0, 1);
      if (set) replaced.push_back(tile.previous(x, y));
    }
    out.fillByte(0);
  }
  for (const uint32_t old : replaced) {
    const uint32_t word = random.oneIn(4) ? old : random.word();
    for (const Component& component : tile.live) out.number(component.of(word), component.bits);
    out.fillByte(random.word());
  }
}

std::vector<int> pickRuns(int count, int words, Random& random) {
  std::vector<int> runs(count, 1);
  const int largestStep = random.oneIn(2) ? 255 : 3;
  for (int left = words - count; left > 0;) {
    int& run = runs[random.below(count)];
    const int step = std::min({pickBetween(1, largestStep, random), 256 - run, left});
    run += step;
    left -= step;
  }
  return runs;
}

void writeRle(BitWriter& out, const TileContext& tile, Random& random) {
  const int w = tile.words();
  const int v = tile.valueBytes();
  const int minRuns = (w + 255) / 256;
  const int maxRuns = (w * v - 1) / (1 + v);
  if (maxRuns < minRuns || random.oneIn(4)) return writeValues(out, tile, w, random);
  const int count = minRuns + random.upTo(maxRuns - minRuns);
  for (const int run : pickRuns(count, w, random)) out.number(run - 1, 8);
  writeValues(out, tile, count, random);
}

}  // namespace

int pickSample(int bits, Random& random) { return pickBetween(0, (1 << bits) - 1, random); }

std::vector<uint8_t> pickTile(Codec codec, const TileContext& tile, Random& random) {
  BitWriter out;
  if (codec == Codec::kRdvideo) writeRdvideo(out, tile, random);
  if (codec == Codec::kDpcmGr) writeDpcmGr(out, tile, random);
  if (codec == Codec::kDiffIndex) writeDiffIndex(out, tile, random);
  if (codec == Codec::kRle) writeRle(out, tile, random);
  return out.bytes();
}

}  // namespace rdv::reference::tiled
