#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "codec/codec.h"
#include "tests/support/screens.h"

// Runs clips through codecs.
namespace rdv::test {

// One implementation of one codec.
struct Backend {
  CodecId codec = CodecId::kScreen;
  std::string name;
  std::unique_ptr<Encoder> (*makeEncoder)(const EncoderSettings&) = nullptr;
  std::unique_ptr<Decoder> (*makeDecoder)(const DecoderSettings&) = nullptr;
  bool scalar = false;
  bool gpu = false;
  Effort effort = Effort::kDefault;
  uint64_t maxMemory = kDefaultMaxMemory;

  [[nodiscard]] bool hasDeltas() const { return codec != CodecId::kDpcmGr && codec != CodecId::kRle; }
  [[nodiscard]] std::unique_ptr<Encoder> encoder(const PictureFormat& format) const {
    return makeEncoder({format, effort, scalar});
  }
  [[nodiscard]] std::unique_ptr<Decoder> decoder(const PictureFormat& format, Delivery to = Delivery::kHost) const {
    return makeDecoder({.format = format, .delivery = to, .maxMemory = maxMemory, .scalar = scalar});
  }
  friend std::ostream& operator<<(std::ostream& out, const Backend& backend) { return out << backend.name; }
};

struct OwnedPacket {
  FrameKind kind = FrameKind::kKey;
  uint64_t digest = 0;
  std::vector<uint8_t> data;

  bool operator==(const OwnedPacket&) const = default;
  friend std::ostream& operator<<(std::ostream& out, const OwnedPacket& packet) {
    return out << "kind " << static_cast<int>(packet.kind) << ", " << packet.data.size() << " bytes, digest "
               << packet.digest;
  }
};
using Packets = std::vector<OwnedPacket>;

std::vector<InputFrame> inputsOf(const Clip& clip);
std::vector<Packet> viewsOf(const Packets& packets);
size_t totalBytes(const Packets& packets);

// In calls of `batch` frames.
Packets encodeAll(Encoder& encoder, const std::vector<InputFrame>& frames, size_t batch = 1000);
Packets encodeAll(const Backend& backend, const Clip& clip);

testing::AssertionResult decodesTo(const Backend& backend, const Packets& packets, const Clip& clip,
                                   size_t batch = 1000);

}  // namespace rdv::test
