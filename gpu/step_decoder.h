#pragma once

#include <memory>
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

class DecodeKernels {
 public:
  virtual ~DecodeKernels() = default;
  // Queues all work of the step and does not wait for it. After a damaged frame the others may be anything.
  virtual void launch(const DecodeStep& step, const Stream& stream) = 0;
};

// How many frames a step can have within the settings' memory. Throws if not even one.
size_t decodeStepFrames(const DecoderSettings& settings);

std::unique_ptr<Decoder> makeStepDecoder(const DecoderSettings& settings, size_t stepFrames,
                                         std::unique_ptr<DecodeKernels> kernels);

}  // namespace rdv::gpu
