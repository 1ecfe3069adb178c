#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "gpu/runtime/device.h"
#include "tests/support/coding.h"

// A check of frames in device memory, which the GPU tests of all codecs share.
namespace rdv::test {

// Encodes the clip from device memory and decodes it to device memory, and expects what host memory gives.
inline void expectSameInDeviceMemory(const Backend& backend, const Clip& clip) {
  std::vector<Picture> onDevice;
  std::vector<InputFrame> inputs;
  for (const Picture& picture : clip.frames) {
    const MutablePictureView view = onDevice.emplace_back(clip.format, gpu::allocateDevice).mutableView();
    gpu::copyBytes(view.data[0], picture.view().data[0], clip.format.bytes());
    inputs.push_back({view, Memory::kDevice});
  }
  const Packets packets = encodeAll(*backend.encoder(clip.format), inputs);
  EXPECT_EQ(packets, encodeAll(backend, clip));

  Picture copy(clip.format);
  size_t right = 0;
  backend.decoder(clip.format, Delivery::kDevice)->decode(viewsOf(packets), [&](size_t i, const PictureView& picture) {
    gpu::copyBytes(copy.mutableView().data[0], picture.data[0], clip.format.bytes());
    right += samePixels(clip.format, copy.view(), clip.frames[i].view()) ? 1 : 0;
  });
  EXPECT_EQ(right, clip.frames.size());
}

}  // namespace rdv::test
