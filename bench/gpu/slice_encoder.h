#pragma once

#include <memory>
#include <span>

#include "core/packet.h"
#include "core/picture/picture.h"

// The GPU side of rdvbench --transfers (see bench/transfers/transfers.h). It uploads the slices of one picture from
// pinned memory, encodes each with the dpcm-gr kernels and downloads the packets, with or without overlapping these.
namespace rdv::gpu {

// Says which copies run at the same time as the kernels. Without overlap, all uploads end before the first kernel
// starts, and the downloads start after the last kernel.
struct Overlap {
  bool upload = false;
  bool download = false;
};

// This is an interface so that tests can stand in for the GPU.
class SliceEncoder {
 public:
  virtual ~SliceEncoder() = default;

  // Returns a key frame for each slice, in host memory. The packets last until the next call.
  virtual std::span<const Packet> encode(Overlap overlap) = 0;
  // Erases what earlier calls left in the buffers, which would hide a copy or a kernel that runs too soon.
  virtual void clearBuffers() = 0;
};

// Makes an encoder on the current device. It keeps a pinned copy of the slices, which must all have this format.
std::unique_ptr<SliceEncoder> makeSliceEncoder(const PictureFormat& format, std::span<const Picture> slices);

}  // namespace rdv::gpu
