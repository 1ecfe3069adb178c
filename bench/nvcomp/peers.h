#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "codec/codec.h"

// nvCOMP's general-purpose compressors behind our codec interfaces, to compare ours with.
namespace rdv::gpu::nvcomp {

// Every packet is a key frame without a digest. A decoder trusts its packets, and delivers to device memory.
struct Peer {
  std::string name;
  std::function<std::unique_ptr<Encoder>(const PictureFormat&)> makeEncoder;  // both on the current device
  std::function<std::unique_ptr<Decoder>(const PictureFormat&)> makeDecoder;
};

// None in a build without nvCOMP.
std::vector<Peer> peers();

}  // namespace rdv::gpu::nvcomp
