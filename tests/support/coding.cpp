#include "tests/support/coding.h"

#include <algorithm>

#include "core/error.h"

namespace rdv::test {

std::vector<InputFrame> inputsOf(const Clip& clip) {
  std::vector<InputFrame> inputs;
  inputs.reserve(clip.frames.size());
  for (const Picture& picture : clip.frames) inputs.push_back({picture.view()});
  return inputs;
}

std::vector<InputFrame> hurriedInputsOf(const Clip& clip) {
  std::vector<InputFrame> inputs = inputsOf(clip);
  for (InputFrame& input : inputs) input.hurried = true;
  return inputs;
}

std::vector<Packet> viewsOf(const Packets& packets) {
  std::vector<Packet> views;
  views.reserve(packets.size());
  for (const OwnedPacket& packet : packets) views.push_back({packet.kind, packet.digest, packet.data});
  return views;
}

size_t totalBytes(const Packets& packets) {
  size_t bytes = 0;
  for (const OwnedPacket& packet : packets) bytes += packet.data.size();
  return bytes;
}

Packets encodeAll(Encoder& encoder, const std::vector<InputFrame>& frames, size_t batch) {
  Packets packets;
  for (size_t first = 0; first < frames.size(); first += batch) {
    encoder.encode(std::span(frames).subspan(first, std::min(batch, frames.size() - first)), [&](const Packet& packet) {
      packets.push_back({packet.kind, packet.digest, {packet.data.begin(), packet.data.end()}});
    });
  }
  return packets;
}

Packets encodeAll(const Backend& backend, const Clip& clip) {
  return encodeAll(*backend.encoder(clip.format), inputsOf(clip));
}

testing::AssertionResult decodesTo(const Backend& backend, const Packets& packets, const Clip& clip, size_t batch) {
  const auto decoder = backend.decoder(clip.format);
  const std::vector<Packet> views = viewsOf(packets);
  size_t right = 0;
  try {
    for (size_t first = 0; first < views.size(); first += batch) {
      decoder->decode(std::span(views).subspan(first, std::min(batch, views.size() - first)),
                      [&](size_t index, const PictureView& picture) {
                        if (first + index == right && samePixels(clip.format, picture, clip.frames.at(right).view())) {
                          ++right;
                        }
                      });
    }
  } catch (const Error& error) {
    return testing::AssertionFailure() << backend << ", after " << right << " right frames: " << error.what();
  }
  if (right == clip.frames.size()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << backend << ": frame " << right << " is wrong or missing";
}

}  // namespace rdv::test
