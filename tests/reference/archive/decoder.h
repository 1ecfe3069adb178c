#pragma once

#include <optional>

#include "tests/reference/archive/drawings.h"
#include "tests/reference/archive/map.h"
#include "tests/reference/archive/photos.h"
#include "tests/reference/decoder.h"

// The reference decoder of the `archive` codec. It is slow, and follows docs/format/archive*.md step by step. The codec
// tests and fuzzers use it to check the specification against the product, so it must share no code with the product.
namespace rdv::reference::archive {

class Decoder {
 public:
  explicit Decoder(std::vector<Shape> shapes) : shapes_(std::move(shapes)) {}

  // Throws Damage if the packet breaks one of these rules, and then needs a key frame:
  //   kNoKeyFrame     A delta or a repeat has no key frame before it.
  //   kCount          A key frame's `B`, number of slots or `sure` is out of range.
  //   kKeptSlot       A plane is kept although there are no slots.
  //   kBaseReference  A new base has a reference that is not available.
  //   kPacketSize     A band is longer than what is left of the packet.
  void decode(PacketKind kind, std::span<const uint8_t> packet, const Steering& steering = {});

  // Both describe the last frame, which must have been undamaged. The caller compares the digest with the packet's.
  [[nodiscard]] std::vector<Image> picture() const;
  [[nodiscard]] uint64_t digest() const;

  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  struct Plane {
    Channels channels;
    References references;
    int64_t timesKept = 0;
    MapState map;
    std::vector<PhotoModel> bands;
  };

  // Everything that a key frame resets.
  struct State {
    Models models;
    DrawingState drawings;
    PhotoState photos;
    std::vector<Plane> planes;
  };

  void decodePacket(bool key, std::span<const uint8_t> packet, const Steering& steering);
  void readKeyFields(ArithmeticDecoder& in);
  void decodeStoredPlane(ArithmeticDecoder& in, int p);
  void decodePlane(ArithmeticDecoder& in, int p, bool key);
  void decodeBands(Frame& frame, const Map& map);
  void decodeRemainingSpans(Frame& frame, const Map& map, bool inBands);

  std::vector<Shape> shapes_;
  std::optional<State> state_;
  bool started_ = false;
  std::span<const uint8_t> untaken_;  // the bytes of the packet that no band has taken
  Tally tally_;
};

}  // namespace rdv::reference::archive
