// Gives any bytes to one codec's CPU decoders as packets, which no checksum of a container shields.
#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/error.h"
#include "tests/codec/backends.h"
#include "tests/codec/reference_adapter.h"
#include "tests/support/layouts.h"

#ifndef RDV_FUZZED_CODEC
#define RDV_FUZZED_CODEC kScreen
#endif

namespace rdv::test {
namespace {

using Bytes = std::span<const uint8_t>;

// Takes records of a kind byte, a length of two bytes and the data.
std::vector<Packet> split(Bytes records) {
  constexpr size_t kMaxPackets = 16;
  std::vector<Packet> packets;
  while (records.size() >= 3 && packets.size() < kMaxPackets) {
    const auto kind = static_cast<FrameKind>(records[0] % 3);
    const size_t length = kind == FrameKind::kRepeat ? 0 : records[1] + 256 * records[2];
    packets.push_back({kind, 0, records.subspan(3, std::min(length, records.size() - 3))});
    records = records.subspan(3 + packets.back().data.size());
  }
  return packets;
}

// Gives the sound packets at the front their true digests, so that a decoder gets past the first, and counts them.
size_t seal(CodecId codec, const PictureFormat& format, std::span<Packet> packets) {
  Reference reference(codec, format);
  for (size_t i = 0; i < packets.size(); ++i) {
    if (reference.decode(packets[i])) return i;
    packets[i].digest = reference.digest;
  }
  return packets.size();
}

size_t framesDecoded(Decoder& decoder, std::span<const Packet> packets) {
  size_t frames = 0;
  try {
    decoder.decode(packets, [&](size_t, const PictureView&) { ++frames; });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kDamaged) std::abort();
  }
  return frames;
}

// The first bytes choose the layout, the width and the height.
void exercise(Bytes input) {
  if (input.size() < 3) return;
  const PictureFormat format{1 + input[1], 1 + input[2], sampleLayouts()[input[0] % sampleLayouts().size()]};
  const auto codec = CodecId::RDV_FUZZED_CODEC;
  std::vector<Packet> packets = split(input.subspan(3));
  const size_t sound = seal(codec, format, packets);
  for (const Backend& backend : {onCpu(codec), scalarOnCpu(codec)}) {
    if (framesDecoded(*backend.decoder(format), packets) != sound) std::abort();
  }
}

}  // namespace
}  // namespace rdv::test

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rdv::test::exercise({data, size});
  return 0;
}
