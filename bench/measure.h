#pragma once

#include <string>

#include "bench/result.h"
#include "bench/stage.h"
#include "pipeline/codecs.h"

// One row of the tables. The caller fills in its setup. A round trip that fails throws Fault::kMismatch.
namespace rdv::bench {

struct Trial {
  Effort effort = Effort::kDefault;
  CudaIndex device;
  bool plain = false;
  bool latency = false;
  double seconds = 1;  // the least time for each figure
};

Row measureCodec(const CodecEntry& codec, const Stage& stage, const Trial& trial);

// Throws Fault::kFailed if the peer cannot hold the clip's pixels.
Row measurePeer(const std::string& name, const Clip& clip, int threads, double seconds);

}  // namespace rdv::bench
