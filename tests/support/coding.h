#pragma once

#include <gtest/gtest.h>

#include <memory>
#include <ostream>
#include <string>
#include <vector>

#include "gpu/codecs.h"
#include "tests/support/screens.h"

// Helpers with which tests run clips through encoders and decoders.
namespace rdv::test {

// One implementation of one codec, with its settings. tests/codec/backends.h and tests/gpu/backends.h make them.
struct Backend {
  CodecId codec = CodecId::kScreen;
  std::string name;
  CudaIndex device;
  bool scalar = false;
  Effort effort = Effort::kDefault;
  uint64_t maxMemory = kDefaultMaxMemory;

  [[nodiscard]] bool hasDeltas() const { return codec != CodecId::kDpcmGr && codec != CodecId::kRle; }
  [[nodiscard]] std::unique_ptr<Encoder> encoder(const PictureFormat& format) const {
    return makeEncoder(codec, device, {format, effort, scalar});
  }
  [[nodiscard]] std::unique_ptr<Decoder> decoder(const PictureFormat& format, Delivery to = Delivery::kHost) const {
    return makeDecoder(codec, device, {.format = format, .delivery = to, .maxMemory = maxMemory, .scalar = scalar});
  }
  friend std::ostream& operator<<(std::ostream& out, const Backend& backend) { return out << backend.name; }
};

// A Packet that owns its bytes.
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

// The results of these three point into their arguments.
std::vector<InputFrame> inputsOf(const Clip& clip);
std::vector<InputFrame> hurriedInputsOf(const Clip& clip);
std::vector<Packet> viewsOf(const Packets& packets);
size_t totalBytes(const Packets& packets);

// Gives the encoder at most `batch` frames in each call.
Packets encodeAll(Encoder& encoder, const std::vector<InputFrame>& frames, size_t batch = 1000);
Packets encodeAll(const Backend& backend, const Clip& clip);

// Succeeds if the packets decode to exactly the clip's frames, in order.
testing::AssertionResult decodesTo(const Backend& backend, const Packets& packets, const Clip& clip,
                                   size_t batch = 1000);

}  // namespace rdv::test
