#pragma once

#include <memory>
#include <span>

#include "core/packet.h"
#include "core/picture.h"

// Encodes the slices of one picture from pinned memory, to compare the ways of overlapping copies and kernels.
namespace rdv::gpu {

// Which copies run beside the kernels. Other uploads end before the first kernel; other downloads start after the last.
struct Overlap {
  bool upload = false;
  bool download = false;
};

class SliceEncoder {
 public:
  virtual ~SliceEncoder() = default;

  // Gives a key frame for each slice, in host memory. They last until the next call.
  virtual std::span<const Packet> encode(Overlap overlap) = 0;
  // Erases what earlier calls left in the buffers, which would hide a copy or a kernel that runs too soon.
  virtual void wipe() = 0;
};

// On the current device. It keeps a pinned copy of the slices, which all have this format.
std::unique_ptr<SliceEncoder> makeSliceEncoder(const PictureFormat& format, std::span<const Picture> slices);

}  // namespace rdv::gpu
