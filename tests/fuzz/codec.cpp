// Fuzzes the CPU decoders of one codec. It gives them any bytes as packets, without a container whose checksums would
// reject most inputs first. Each decoder must accept exactly the frames that the reference decoder accepts, and arrive
// at the same digests. Each codec is run both with its SIMD code and with its scalar code.
//
// The environment variable RDV_FUZZ_CODEC names the codec as codec/registry.h does, such as dpcm-gr.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "core/error.h"
#include "tests/codec/backends.h"
#include "tests/codec/reference_adapter.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using Bytes = std::span<const uint8_t>;

// Returns the codec that RDV_FUZZ_CODEC names, or ends the program with a message.
CodecId codecFromEnvironment() {
  const char* name = std::getenv("RDV_FUZZ_CODEC");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  try {
    return findCodec(name == nullptr ? "" : name).id;
  } catch (const Error& error) {
    fmt::print(stderr, "codec_fuzz: RDV_FUZZ_CODEC must name a codec: {}\n", error.cause());
    std::exit(2);  // NOLINT(concurrency-mt-unsafe): no other thread has started
  }
}

CodecId fuzzedCodec;  // set once, before the first input

// Splits the input into packets. Each is a byte for its kind, two bytes for its length, and its data.
std::vector<Packet> splitPackets(Bytes records) {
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

// Gives the packets their true digests up to the first that the reference decoder refuses, and returns how many those
// are. Otherwise a decoder would never get past the first packet.
size_t fillInDigests(CodecId codec, const PictureFormat& format, std::span<Packet> packets) {
  ReferenceDecoder reference(codec, format);
  for (size_t i = 0; i < packets.size(); ++i) {
    if (reference.decode(packets[i])) return i;
    packets[i].digest = reference.digest;
  }
  return packets.size();
}

size_t countDecodedFrames(Decoder& decoder, std::span<const Packet> packets) {
  size_t frames = 0;
  try {
    decoder.decode(packets, [&](size_t, const PictureView&) { ++frames; });
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kDamaged) std::abort();
  }
  return frames;
}

// The first three bytes choose the pixel layout, the width and the height.
void exercise(CodecId codec, Bytes input) {
  if (input.size() < 3) return;
  const PictureFormat format{1 + input[1], 1 + input[2], sampleLayouts()[input[0] % sampleLayouts().size()]};
  std::vector<Packet> packets = splitPackets(input.subspan(3));
  const size_t valid = fillInDigests(codec, format, packets);
  for (const Backend& backend : cpuDecoders(codec)) {
    if (countDecodedFrames(*backend.decoder(format), packets) != valid) std::abort();
  }
}

}  // namespace
}  // namespace rdv::test

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  rdv::test::fuzzedCodec = rdv::test::codecFromEnvironment();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rdv::test::exercise(rdv::test::fuzzedCodec, {data, size});
  return 0;
}
