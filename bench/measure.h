#pragma once

#include <string>

#include "bench/nvcomp/peers.h"
#include "bench/result.h"
#include "bench/stage.h"
#include "gpu/codecs.h"

// One row of the tables. The caller fills in its setup and its shares of the limits. A round trip that fails throws
// ErrorKind::kMismatch.
namespace rdv::bench {

using GpuPeer = gpu::nvcomp::Peer;

struct Trial {
  Effort effort = Effort::kDefault;
  CudaIndex device;
  bool scalar = false;
  bool latency = false;
  Budget budget;
};

// One of our codecs, or a peer behind the same interfaces.
struct Contender {
  std::function<std::unique_ptr<Encoder>()> makeEncoder;
  std::function<std::unique_ptr<Decoder>()> makeDecoder;
  std::optional<CodecId> id;  // nothing for a peer
};

Row measure(const Contender& contender, const Stage& stage, const Trial& trial);
Row measureCodec(const CodecEntry& codec, const Stage& stage, const Trial& trial);
Row measureGpuPeer(const GpuPeer& peer, const Stage& stage, const Trial& trial);

// Throws ErrorKind::kFailed if the peer cannot hold the clip's pixels.
Row measurePeer(const std::string& name, const Clip& clip, int threads, const Budget& budget);

}  // namespace rdv::bench
