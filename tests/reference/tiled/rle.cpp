// Implements decodeRle() of tile.h, with the names and numbers of docs/format/rle.md.
#include <numeric>

#include "tests/reference/tiled/tile.h"

namespace rdv::reference::tiled {

void decodeRle(const TileContext& tile, std::span<const uint8_t> data, Image& plane) {
  const int w = tile.words();
  const int v = tile.valueBytes();
  const int length = static_cast<int>(data.size());
  damagedIf(length > w * v, "a tile is longer than w * v");

  BitReader in(data, "a tile ends before its last value");
  std::vector<int> runs(w, 1);
  if (length < w * v) {
    damagedIf(length % (1 + v) != 0, "a tile's length is no multiple of 1 + v");
    runs.resize(length / (1 + v));
    for (int& run : runs) run = in.small(8) + 1;
    damagedIf(std::accumulate(runs.begin(), runs.end(), 0) != w, "a tile's runs do not add up to w words");
  }

  std::vector<uint32_t> values;
  for (const int run : runs) values.insert(values.end(), run, in.number(8 * v));
  int word = 0;
  tile.area.forEach([&](int x, int y) { tile.putValue(plane(x, y), values[word++]); });
}

}  // namespace rdv::reference::tiled
