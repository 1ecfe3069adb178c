#pragma once

#include <string>
#include <vector>

#include "bench/measure.h"
#include "bench/result.h"
#include "bench/transfers.h"
#include "gpu/codecs.h"
#include "pipeline/edit/selection.h"

namespace rdv::bench {

// Every combination of the lists is measured.
struct Plan {
  std::vector<const CodecEntry*> codecs;
  std::vector<Effort> efforts;
  std::vector<CudaIndex> devices;
  std::vector<int> threads;  // 0 is one for each core. A GPU is measured with the last only.
  std::vector<std::string> peers;
  std::vector<GpuPeer> gpuPeers;
  FrameRange frames;
  Budget budget;
  bool scalar = false;
  bool latency = false;
};

// A failure ends the clip, and is in the result beside the rows measured before it.
ClipResult runClip(const std::string& path, const Plan& plan);

// On the middle frame of a clip or, with no path, on a generated picture. Uses the plan's first device, which is a GPU.
TransferResult runTransfers(const std::optional<std::string>& path, const Plan& plan);

}  // namespace rdv::bench
