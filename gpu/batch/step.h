#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

// The GPU codecs cut the batch of frames that a call gives them into steps. A step is the frames that one round of
// kernel launches works on. Several steps are in flight at once, so that copies overlap kernels.
namespace rdv::gpu {

inline constexpr int kMaxStepFrames = 256;
// The `screen` encoder takes longer steps, since it leaves their repeats out. A kernel's parameters may have 4 KB.
inline constexpr int kMaxStepPictures = 432;

// Pictures in device memory, in the standard arrangement and aligned to 16 bytes. Kernels take this by value.
struct StepPictures {
  int count = 0;
  // The first is the picture before the step, or null if there is none.
  std::array<const uint8_t*, kMaxStepPictures + 1> pictures{};

  [[nodiscard]] constexpr const uint8_t* frame(int index) const { return pictures[index + 1]; }
  [[nodiscard]] constexpr const uint8_t* before(int index) const { return pictures[index]; }
};

// The bytes of pictures in a step. Steps in device memory are long, to hide the gaps between kernels. Steps that cross
// the bus are short, since the first copy of a call overlaps nothing and pinned memory is costly.
inline constexpr size_t kDeviceStepBytes = size_t{256} << 20;
inline constexpr size_t kHostStepBytes = size_t{32} << 20;

constexpr size_t framesPerStep(size_t stepBytes, size_t pictureBytes) {
  return std::clamp<size_t>(stepBytes / pictureBytes, 1, kMaxStepFrames);
}

}  // namespace rdv::gpu
