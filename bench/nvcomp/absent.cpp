// Implements bench/nvcomp/peers.h in a build without nvCOMP.
#include "bench/nvcomp/peers.h"

namespace rdv::gpu::nvcomp {

std::vector<Peer> peers() { return {}; }

}  // namespace rdv::gpu::nvcomp
