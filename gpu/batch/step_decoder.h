#pragma once

#include <memory>
#include <optional>
#include <span>

#include "codec/codec.h"
#include "codec/common/damage.h"
#include "gpu/batch/step.h"
#include "gpu/runtime/cuda.h"

// Moves packets to the device, checks digests and delivers pictures for any codec. Several steps are under way, each in
// a stream of its own, and only their painting takes turns.
namespace rdv::gpu {

struct PacketPlace {
  uint64_t at;  // in the step's input; a multiple of 16
  uint64_t bytes;
  FrameKind kind;
};

// It holds no repeats. The pointers are into device memory.
struct DecodeStep {
  int count = 0;
  size_t seat = 0;  // steps that are under way together have different ones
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
  // As for Decoder::batchBytes.
  [[nodiscard]] virtual size_t batchBytes() const { return 0; }

  // Both queue their work and do not wait for it. This is what needs no picture, which may run beside earlier steps.
  // `packets` are the step's, on the host.
  virtual std::optional<Refusal> prepare(const DecodeStep& /*step*/, std::span<const Packet> /*packets*/,
                                         const Stream& /*stream*/) {
    return {};
  }
  // Of the step last prepared, and runs after the one before it. From a damaged or refused frame on, the pictures may
  // be anything.
  virtual void paint(const DecodeStep& step, const Stream& stream) = 0;
};

// What a codec's steps are like.
struct StepSizing {
  size_t seats = 2;
  size_t hostBytes = 2 * kHostStepBytes;  // of the pictures of all seats, where they go to the host
  size_t deviceBytes = 2 * kDeviceStepBytes;
  size_t scratchPerFrame = 0;
  size_t rarePerFrame = 0;    // more that only odd streams take
  size_t mostOtherBytes = 0;  // that a stream may ask for beside the steps
};

struct StepBudget {
  size_t frames;  // in a step
  size_t seats;
  size_t scratches;  // one for each seat; or one for all, and then no step is prepared beside another
  uint64_t bytes;
};

// Within half the settings' memory, if that holds a frame. Throws if all of it does not.
StepBudget budgetSteps(const DecoderSettings& settings, const StepSizing& sizing = {});

std::unique_ptr<Decoder> makeStepDecoder(const DecoderSettings& settings, const StepBudget& budget,
                                         std::unique_ptr<DecodeKernels> kernels);

}  // namespace rdv::gpu
