#include "bench/coded.h"

#include <algorithm>

#include "core/error.h"

namespace rdv::bench {

Coded encodeAndKeep(Encoder& encoder, Sequence sequence) {
  // The packets of a weak codec fill gigabytes, and large blocks get huge pages, which are much quicker to touch.
  constexpr size_t kBlockBytes = size_t{256} << 20;
  Coded coded{std::move(sequence)};
  std::span<uint8_t> room;
  encoder.encode(coded.sequence.frames, [&](const Packet& packet) {
    const size_t bytes = packet.data.size();
    if (bytes > room.size()) {
      const size_t blockBytes = std::max(bytes, kBlockBytes);
      room = {coded.blocks.emplace_back(allocateHost(blockBytes)).get(), blockBytes};
    }
    std::ranges::copy(packet.data, room.begin());
    coded.packets.push_back({packet.kind, packet.digest, room.first(bytes)});
    coded.bytes += bytes;
    room = room.subspan(bytes);
  });
  expect(coded.packets.size() == coded.sequence.frames.size(), "the encoder did not give one packet for each frame");
  return coded;
}

void decodeAndCompare(Decoder& decoder, const Stage& stage, const Coded& coded) {
  size_t next = 0;
  decoder.decode(coded.packets, [&](size_t index, const PictureView& picture) {
    const size_t number = coded.sequence.numbers.at(next);
    if (index == next++ && stage.holds(picture, number)) return;
    throw Error(ErrorKind::kMismatch, "the decoded pixels differ from the source's")
        .atFrame(static_cast<int64_t>(number));
  });
  expect(next == coded.packets.size(), "the decoder left frames out");
}

void expect(bool holds, const char* cause) {
  if (!holds) throw Error(ErrorKind::kMismatch, cause);
}

}  // namespace rdv::bench
