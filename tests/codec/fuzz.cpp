// Gives any bytes to both CPU decoders as packets, which no checksum of a container shields.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "codec/rdvideo/rdvideo.h"
#include "codec/screen/screen.h"
#include "core/error.h"
#include "tests/codec/reference_adapter.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using Bytes = std::span<const uint8_t>;

// Takes records of a kind byte, a length of two bytes and the data.
std::vector<Packet> split(Bytes records) {
  constexpr size_t kMostPackets = 16;
  std::vector<Packet> packets;
  while (records.size() >= 3 && packets.size() < kMostPackets) {
    const auto kind = static_cast<FrameKind>(records[0] % 3);
    const size_t length = kind == FrameKind::kRepeat ? 0 : records[1] + 256 * records[2];
    packets.push_back({kind, 0, records.subspan(3, std::min(length, records.size() - 3))});
    records = records.subspan(3 + packets.back().data.size());
  }
  return packets;
}

// Gives the sound packets at the front their true digests, so that a decoder gets past the first, and counts them.
size_t sealScreenPackets(const PictureFormat& format, std::span<Packet> packets) {
  reference::Decoder decoder(shapesOf(format));
  for (size_t i = 0; i < packets.size(); ++i) {
    try {
      packets[i].digest = decoder.decode(packetKindOf(packets[i].kind), packets[i].data, std::nullopt).digest();
    } catch (const reference::Damage&) {
      return i;
    }
  }
  return packets.size();
}

size_t framesDecoded(Decoder& decoder, std::span<const Packet> packets) {
  size_t frames = 0;
  try {
    decoder.decode(packets, [&](size_t, const PictureView&) { ++frames; });
  } catch (const Error& error) {
    if (error.fault() != Fault::kDamaged) std::abort();
  }
  return frames;
}

void exerciseScreen(const PictureFormat& format, std::vector<Packet> packets) {
  const size_t sound = sealScreenPackets(format, packets);
  if (framesDecoded(*screen::makeCpuDecoder({format}), packets) != sound) std::abort();
}

// No second decoder supplies digests here, so each packet follows a true key frame, and is decoded up to that check.
void exerciseRdvideo(const PictureFormat& format, std::span<const Packet> packets) {
  const Packets start = encodeAll(*rdvideo::makeCpuEncoder({format}), {{Picture(format).view()}});
  for (const bool plain : {false, true}) {
    const auto decoder = rdvideo::makeCpuDecoder({.format = format, .plain = plain});
    for (const Packet& packet : packets) {
      if (framesDecoded(*decoder, std::array{viewsOf(start).front(), packet}) == 0) std::abort();
    }
  }
}

// The first bytes choose the codec, the layout, the width and the height.
void exercise(Bytes input) {
  if (input.size() < 4) return;
  const PictureFormat format{1 + input[2], 1 + input[3], sampleLayouts()[input[1] % sampleLayouts().size()]};
  const std::vector<Packet> packets = split(input.subspan(4));
  if (input[0] % 2 == 0) {
    exerciseScreen(format, packets);
  } else {
    exerciseRdvideo(format, packets);
  }
}

}  // namespace
}  // namespace rdv::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rdv::test::exercise({data, size});
  return 0;
}
