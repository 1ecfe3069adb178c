#include "tests/reference/tiled/generator.h"

#include "tests/reference/tiled/bit_writer.h"
#include "tests/reference/tiled/pick_tile.h"

namespace rdv::reference::tiled {
namespace {

// What the latest packet says about a plane.
struct PlaneChoice {
  uint32_t liveSet = 0;
  uint32_t constants = 0;
  std::vector<std::vector<uint8_t>> tiles;
};

PacketKind pickKind(Codec codec, Random& random) {
  if (random.oneIn(8)) return PacketKind::kRepeat;
  return hasDeltas(codec) && !random.oneIn(3) ? PacketKind::kDelta : PacketKind::kKey;
}

uint32_t pickLiveSet(const Shape& shape, uint32_t before, Random& random) {
  const int count = static_cast<int>(shape.components.size());
  const uint32_t all = (1U << count) - 1;
  if (random.oneIn(8)) return 0;
  if (random.oneIn(3)) return all;
  // Rotating the set keeps the number of live components, so a tile's old bytes may stay valid but change meaning.
  if (before != 0 && before != all && random.oneIn(2)) return (before << 1 | before >> (count - 1)) & all;
  return random.word() & all;
}

void pickLiveAndConstants(const Shape& shape, bool first, PlaneChoice& plane, Random& random) {
  if (first || random.oneIn(plane.liveSet == 0 ? 1 : 3)) plane.liveSet = pickLiveSet(shape, plane.liveSet, random);
  for (const Component& component : shape.components) {
    if (first || random.oneIn(4)) put(plane.constants, component, pickSample(component.bits, random));
  }
  plane.constants &= constantBits(shape, plane.liveSet);
}

bool isValid(Codec codec, const TileContext& tile, std::span<const uint8_t> data, Image& scratch) {
  try {
    decodeTile(codec, tile, data, scratch);
    return true;
  } catch (const Damage&) {
    return false;
  }
}

// Tiles often keep their bytes, whatever else changes, to catch a decoder that skips them when it must not.
void pickPlane(Codec codec, const Shape& shape, bool key, const Image& previous, PlaneChoice& plane, Random& random) {
  const bool first = plane.tiles.empty();
  pickLiveAndConstants(shape, first, plane, random);
  plane.tiles.resize(shape.tiles());
  const int oddsOfKeeping = random.between(1, 5);
  Image scratch = previous;
  for (int t = 0; t < shape.tiles(); ++t) {
    const TileContext tile{shape, shape.tile(t), liveComponents(shape, plane.liveSet), key, previous};
    const bool keeps = !first && random.oneIn(oddsOfKeeping) && isValid(codec, tile, plane.tiles[t], scratch);
    if (!keeps) plane.tiles[t] = pickTile(codec, tile, random);
  }
}

std::vector<uint8_t> writePacket(const std::vector<PlaneChoice>& planes) {
  BitWriter out;
  std::vector<std::vector<uint8_t>> tiles;
  for (const PlaneChoice& plane : planes) {
    out.number(plane.liveSet, 8);
    out.number(plane.constants, 32);
    tiles.insert(tiles.end(), plane.tiles.begin(), plane.tiles.end());
  }
  for (const std::vector<uint8_t>& data : tiles) out.number(static_cast<uint32_t>(data.size()), 16);
  std::vector<uint8_t> packet = out.bytes();
  for (const std::vector<uint8_t>& data : tiles) packet.insert(packet.end(), data.begin(), data.end());
  return packet;
}

}  // namespace

std::vector<GeneratedPacket> generate(Codec codec, const std::vector<Shape>& shapes, uint32_t seed, int frames) {
  Random random(seed);
  Decoder decoder(codec, shapes);
  std::vector<PlaneChoice> planes(shapes.size());
  std::vector<GeneratedPacket> packets;
  for (int frame = 0; frame < frames; ++frame) {
    GeneratedPacket& packet = packets.emplace_back();
    packet.kind = frame == 0 ? PacketKind::kKey : pickKind(codec, random);
    if (packet.kind != PacketKind::kRepeat) {
      for (size_t p = 0; p < shapes.size(); ++p) {
        pickPlane(codec, shapes[p], packet.kind == PacketKind::kKey, decoder.picture()[p], planes[p], random);
      }
      packet.data = writePacket(planes);
    }
    decoder.decode(packet.kind, packet.data, std::nullopt);
    packet.digest = decoder.digest();
    packet.picture = decoder.picture();
  }
  return packets;
}

}  // namespace rdv::reference::tiled
