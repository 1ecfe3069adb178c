#pragma once

#include <memory>
#include <optional>
#include <span>

#include "codec/codec.h"
#include "codec/damage.h"
#include "gpu/cuda.h"
#include "gpu/step.h"

// Moves packets to the device, checks digests and delivers pictures for any codec, two steps at a time, so that
// copies overlap kernels.
namespace rdv::gpu {

struct PacketPlace {
  uint64_t at;  // in the step's input; a multiple of 16
  uint64_t bytes;
  FrameKind kind;
};

// It holds no repeats. The pointers are into device memory.
struct DecodeStep {
  int count = 0;
  const uint8_t* input = nullptr;
  const PacketPlace* places = nullptr;
  const uint8_t* before = nullptr;  // the picture before the step; null if there is none
  uint8_t* pictures = nullptr;      // for the kernels to fill, one after the other
  uint32_t* damage = nullptr;       // a Damage for each frame, zeroed
};

// A frame of a step that the host already finds it cannot decode.
struct Refusal {
  size_t frame;
  Error error;
};

class DecodeKernels {
 public:
  virtual ~DecodeKernels() = default;
  // Queues all work of the step and does not wait for it. From a damaged or refused frame on, the
  // pictures may be anything. `packets` are the step's, on the host.
  virtual std::optional<Refusal> launch(const DecodeStep& step, std::span<const Packet> packets,
                                        const Stream& stream) = 0;
};

// What a codec's steps are like.
struct StepSizing {
  size_t hostBytes = kHostStepBytes;  // of pictures, where they go to the host
  size_t deviceBytes = kDeviceStepBytes;
  size_t scratchPerFrame = 0;
  size_t rarePerFrame = 0;  // more that only odd streams take
};

struct StepBudget {
  size_t frames;
  uint64_t bytes;
};

// Within half the settings' memory, if that holds a frame. Throws if all of it does not.
StepBudget budgetSteps(const DecoderSettings& settings, const StepSizing& sizing = {});

std::unique_ptr<Decoder> makeStepDecoder(const DecoderSettings& settings, size_t stepFrames,
                                         std::unique_ptr<DecodeKernels> kernels);

}  // namespace rdv::gpu
