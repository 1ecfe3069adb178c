// gpu/nvcomp/peers.h in a build without nvCOMP.
#include "gpu/nvcomp/peers.h"

namespace rdv::gpu::nvcomp {

std::vector<Peer> peers() { return {}; }

}  // namespace rdv::gpu::nvcomp
