// Decodes the packet that the tiled codecs share (docs/format/tiled.md), and passes each tile to its codec.
#include "tests/reference/tiled/decoder.h"

#include "tests/reference/digest.h"
#include "tests/reference/tiled/tile.h"

namespace rdv::reference::tiled {
namespace {

struct PlaneFields {
  uint32_t liveSet = 0;
  uint32_t constants = 0;
  std::vector<int> lengths;
  std::vector<std::vector<uint8_t>> data;
};

std::vector<PlaneFields> readFields(const std::vector<Shape>& shapes, std::span<const uint8_t> packet) {
  BitReader in(packet, "the three fields do not fill the packet exactly");
  std::vector<PlaneFields> planes(shapes.size());
  for (size_t p = 0; p < shapes.size(); ++p) {
    PlaneFields& plane = planes[p];
    plane.liveSet = in.number(8);
    plane.constants = in.number(32);
    damagedIf(plane.liveSet >> shapes[p].components.size() != 0, "a component that the plane lacks is live");
    damagedIf((plane.constants & ~constantBits(shapes[p], plane.liveSet)) != 0,
              "a plane's word sets a bit outside its constant components");
  }
  for (size_t p = 0; p < shapes.size(); ++p) {
    for (int t = 0; t < shapes[p].tiles(); ++t) planes[p].lengths.push_back(in.small(16));
  }
  for (PlaneFields& plane : planes) {
    for (const int length : plane.lengths) {
      damagedIf(length > 19712, "a tile has more than 19,712 bytes");
      plane.data.push_back(in.bytes(length));
    }
  }
  in.mustBeAtEnd();
  return planes;
}

}  // namespace

void decodeTile(Codec codec, const TileContext& tile, std::span<const uint8_t> data, Image& plane) {
  switch (codec) {
    case Codec::kRdvideo:
      return decodeRdvideo(tile, data, plane);
    case Codec::kDpcmGr:
      return decodeDpcmGr(tile, data, plane);
    case Codec::kDiffIndex:
      return decodeDiffIndex(tile, data, plane);
    case Codec::kRle:
      return decodeRle(tile, data, plane);
  }
  throw std::invalid_argument("not a tiled codec");
}

Decoder::Decoder(Codec codec, const std::vector<Shape>& shapes) : codec_(codec), shapes_(shapes) {
  for (const Shape& shape : shapes) picture_.emplace_back(shape.width, shape.height);
}

void Decoder::decode(PacketKind kind, std::span<const uint8_t> packet, std::optional<uint64_t> digest) {
  damagedIf(kind != PacketKind::kKey && !started_, "no key frame since the start or the last damaged packet");
  started_ = false;
  damagedIf(kind == PacketKind::kDelta && !hasDeltas(codec_), "a delta of a codec that has none");
  std::vector<Image> images = kind == PacketKind::kRepeat ? picture_ : decodePacket(kind == PacketKind::kKey, packet);
  damagedIf(digest && pictureDigest(images) != *digest, "the picture does not have the frame's digest");
  picture_ = std::move(images);
  started_ = true;
}

std::vector<Image> Decoder::decodePacket(bool key, std::span<const uint8_t> packet) const {
  const std::vector<PlaneFields> planes = readFields(shapes_, packet);
  std::vector<Image> images;
  for (size_t p = 0; p < shapes_.size(); ++p) {
    const Shape& shape = shapes_[p];
    Image& image = images.emplace_back(shape.width, shape.height, planes[p].constants);
    for (int t = 0; t < shape.tiles(); ++t) {
      const TileContext tile{shape, shape.tile(t), liveComponents(shape, planes[p].liveSet), key, picture_[p]};
      decodeTile(codec_, tile, planes[p].data[t], image);
    }
  }
  return images;
}

uint64_t Decoder::pictureDigest(const std::vector<Image>& images) const {
  uint64_t sum = 0;
  for (size_t p = 0; p < shapes_.size(); ++p) sum += planeDigest(p, shapes_[p], images[p]);
  return sum;
}

}  // namespace rdv::reference::tiled
