#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "codec/codec.h"

// Offers nvCOMP's general-purpose GPU compressors behind our codec interfaces, so that rdvbench can compare ours with
// them.
namespace rdv::gpu::nvcomp {

// Every packet is a key frame without a digest. A decoder trusts its packets, and delivers to device memory.
struct Peer {
  std::string name;
  std::function<std::unique_ptr<Encoder>(const PictureFormat&)> makeEncoder;  // both use the current device
  std::function<std::unique_ptr<Decoder>(const PictureFormat&)> makeDecoder;
};

// Returns an empty list in a build without nvCOMP.
std::vector<Peer> peers();

}  // namespace rdv::gpu::nvcomp
