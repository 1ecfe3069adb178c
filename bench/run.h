#pragma once

#include <string>
#include <vector>

#include "bench/measure.h"
#include "bench/result.h"
#include "bench/transfers/transfers.h"
#include "gpu/codecs.h"
#include "pipeline/edit/selection.h"

// Runs all the measurements that rdvbench's flags ask for on one clip. bench/rdvbench.cpp calls it for each clip.
namespace rdv::bench {

// Says what to measure. Every combination of the lists is run, except that a GPU leaves out the codecs that it lacks.
struct Plan {
  std::vector<const CodecEntry*> codecs;
  std::vector<Effort> efforts;
  std::vector<CudaIndex> devices;
  std::vector<int> threads;  // 0 stands for one for each core. A GPU is measured only with the last count.
  std::vector<std::string> peers;
  std::vector<GpuPeer> gpuPeers;
  FrameRange frames;
  TimeBudget budget;
  bool scalar = false;
  bool latency = false;
};

// A failure ends the work on the clip. It is returned in the result, beside the rows that were measured before it.
ClipResult runClip(const std::string& path, const Plan& plan);

// Runs the comparison of --transfers on the middle frame of a clip or, with no path, on a generated picture. It uses
// the plan's first device, which must be a GPU.
TransferResult runTransfers(const std::optional<std::string>& path, const Plan& plan);

}  // namespace rdv::bench
