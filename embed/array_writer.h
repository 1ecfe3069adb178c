#pragma once

#include <string>

#include "core/picture/pixel_array.h"
#include "embed/recording.h"

// Adds frames to a recording from arrays with any strides, without FFmpeg's tables of pixel formats.
namespace rdv::embed {

struct ArrayFrame {
  PixelArray pixels;
  int64_t width = 0;
  int64_t height = 0;
  std::string pixelFormat;  // "rgb24", "bgr24", "rgba", "bgra", "rgb0", "bgr0" or "gray"
  CudaIndex device;         // whose memory holds the pixels
};

// Copies the pixels before it returns. On a device, the copy follows all work of CUDA's legacy default stream, and it
// stays there if that device encodes. Throws ErrorKind::kUsage if the array does not fit the pixel format or the
// limits.
void writeArray(Recording& recording, const ArrayFrame& frame, const FrameTiming& timing);

}  // namespace rdv::embed
