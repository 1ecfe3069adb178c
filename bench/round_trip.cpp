#include "bench/round_trip.h"

#include <algorithm>

#include "core/error.h"

namespace rdv::bench {

EncodedSequence encodeAndKeep(Encoder& encoder, FrameSequence sequence) {
  // The packets of a weak codec fill gigabytes, and large blocks get huge pages, which are much quicker to touch.
  constexpr size_t kBlockBytes = size_t{256} << 20;
  EncodedSequence encoded{std::move(sequence)};
  std::span<uint8_t> freeSpace;
  encoder.encode(encoded.sequence.frames, [&](const Packet& packet) {
    const size_t bytes = packet.data.size();
    if (bytes > freeSpace.size()) {
      const size_t blockBytes = std::max(bytes, kBlockBytes);
      freeSpace = {encoded.blocks.emplace_back(allocateHost(blockBytes)).get(), blockBytes};
    }
    std::ranges::copy(packet.data, freeSpace.begin());
    encoded.packets.push_back({packet.kind, packet.digest, freeSpace.first(bytes)});
    encoded.bytes += bytes;
    freeSpace = freeSpace.subspan(bytes);
  });
  expect(encoded.packets.size() == encoded.sequence.frames.size(),
         "the encoder did not give one packet for each frame");
  return encoded;
}

void decodeAndCompare(Decoder& decoder, const StagedClip& staged, const EncodedSequence& encoded) {
  size_t next = 0;
  decoder.decode(encoded.packets, [&](size_t index, const PictureView& picture) {
    const size_t number = encoded.sequence.numbers.at(next);
    if (index == next++ && staged.matchesFrame(picture, number)) return;
    throw Error(ErrorKind::kMismatch, "the decoded pixels differ from the source's")
        .atFrame(static_cast<int64_t>(number));
  });
  expect(next == encoded.packets.size(), "the decoder left frames out");
}

void expect(bool condition, const char* cause) {
  if (!condition) throw Error(ErrorKind::kMismatch, cause);
}

}  // namespace rdv::bench
