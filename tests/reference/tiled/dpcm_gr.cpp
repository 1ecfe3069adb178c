// Implements decodeDpcmGr() of tile.h, with the names and numbers of docs/format/dpcm-gr.md.
#include <array>

#include "tests/reference/tiled/tile.h"

namespace rdv::reference::tiled {
namespace {

struct Head {
  Area block;
  Component component;
  int seed = 0;
  int length = 0;
};

using Samples = std::array<int, 16>;

std::vector<Head> readHeads(BitReader& in, const TileContext& tile) {
  std::vector<Head> heads;
  for (const Area& block : tile.blocks(4)) {
    for (const Component& component : tile.live) {
      const int seed = in.small(component.bits);
      const int length = in.small(7);
      damagedIf(length != 0 && (length < 15 || length > 68), "a length is neither 0 nor 15 to 68");
      heads.push_back({block, component, seed, length});
    }
  }
  return heads;
}

std::vector<int> readQuotients(BitReader& in, int length) {
  std::vector<int> quotients;
  int ones = 0;
  for (int i = 0; i < length; ++i) {
    if (in.flag()) {
      ++ones;
    } else {
      quotients.push_back(ones);
      ones = 0;
    }
  }
  damagedIf(quotients.size() != 15 || ones != 0, "the 15 quotients do not fill their field exactly");
  return quotients;
}

// Decodes the Golomb-Rice residuals and adds the predictions. The samples are not yet reduced modulo 2^b.
Samples readCodedBody(BitReader& in, const Head& head) {
  std::array<int, 15> remainders{};
  for (int& remainder : remainders) remainder = in.small(2);
  const std::vector<int> quotients = readQuotients(in, head.length);
  Samples samples{head.seed};
  for (int i = 1; i < 16; ++i) {
    const int f = 4 * quotients[i - 1] + remainders[i - 1];
    const int d = f % 2 == 0 ? f / 2 : -(f + 1) / 2;
    samples[i] = samples[i % 4 == 0 ? i - 4 : i - 1] + d;
  }
  return samples;
}

Samples readRawBody(BitReader& in, const Head& head) {
  Samples samples{head.seed};
  for (int i = 1; i < 16; ++i) samples[i] = in.small(head.component.bits);
  return samples;
}

}  // namespace

void decodeDpcmGr(const TileContext& tile, std::span<const uint8_t> data, Image& plane) {
  BitReader in(data, "a tile's data does not end with the byte in which the last body ends");
  for (const Head& head : readHeads(in, tile)) {
    const Samples samples = head.length == 0 ? readRawBody(in, head) : readCodedBody(in, head);
    for (int i = 0; i < 16; ++i) {
      const int x = head.block.x + i % 4;
      const int y = head.block.y + i / 4;
      if (plane.has(x, y)) put(plane(x, y), head.component, samples[i]);
    }
  }
  in.skipToByte();
  in.mustBeAtEnd();
}

}  // namespace rdv::reference::tiled
