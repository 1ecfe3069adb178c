#pragma once

#include <memory>
#include <optional>
#include <span>

#include "codec/codec.h"
#include "codec/common/damage.h"
#include "gpu/batch/step.h"
#include "gpu/runtime/cuda.h"

// The part of a GPU decoder that all codecs share. It uploads packets, has the codec's DecodeKernels turn them into
// pictures, checks the digests, and delivers the pictures.
//
// Several steps (gpu/batch/step.h) are in flight, each with a CUDA stream and buffers of its own. Only their painting,
// which is the writing of the pictures, must go in order, since a frame depends on the one before. Uploads, entropy
// decoding, digests and downloads overlap it.
namespace rdv::gpu {

struct PacketPlace {
  uint64_t at;  // the offset in the step's input, a multiple of 16
  uint64_t bytes;
  FrameKind kind;
  // The index of the frame's picture in DecodeStep::pictures. A frame may take over the picture of the frame before
  // last if nobody wants to see that one, so a seek needs few pictures and they stay in the GPU's cache.
  uint32_t picture;
};

// What the kernels get for one step. Repeats are left out of it. All pointers are into device memory.
struct DecodeStep {
  int count = 0;
  size_t ringIndex = 0;  // differs between steps that are in flight together
  const uint8_t* input = nullptr;
  const PacketPlace* places = nullptr;  // one for each frame
  const uint8_t* before = nullptr;      // the picture before the step; null if there is none
  uint8_t* pictures = nullptr;          // for the kernels to fill
  uint32_t* damage = nullptr;           // a Damage for each frame, at first kNone
};

// A frame of a step that cannot be decoded, as the host found before any kernel ran. The error is thrown once the
// frames before it have been delivered.
struct RefusedFrame {
  size_t frame;
  Error error;
};

// What a codec supplies. `prepare` and `paint` queue their work on the stream and do not wait for it.
class DecodeKernels {
 public:
  virtual ~DecodeKernels() = default;
  // Returns what Decoder::batchBytes returns.
  [[nodiscard]] virtual size_t batchBytes() const { return 0; }
  // Returns whether each tile is painted for one frame after another. Only then can frames share a picture.
  [[nodiscard]] virtual bool paintsInOrder() const { return true; }

  // Queues the work that needs no earlier picture, which may run beside earlier steps. `packets` are the step's packets
  // in host memory.
  virtual std::optional<RefusedFrame> prepare(const DecodeStep& /*step*/, std::span<const Packet> /*packets*/,
                                              const Stream& /*stream*/) {
    return {};
  }
  // Queues the painting of the step that was last prepared. It runs after that of the step before. From a damaged or
  // refused frame on, the pictures may hold anything.
  virtual void paint(const DecodeStep& step, const Stream& stream) = 0;
};

// The steps that a codec would like, and the memory that it needs for them, in bytes.
struct StepSizing {
  size_t stepsInFlight = 2;                   // at most
  size_t hostBytes = 2 * kHostStepBytes;      // for the pictures of all steps in flight, if they go to the host
  size_t deviceBytes = 2 * kDeviceStepBytes;  // likewise, if they stay on the device
  size_t scratchPerFrame = 0;
  size_t rareScratchPerFrame = 0;  // further scratch that only unusual files need
  size_t maxOtherBytes = 0;        // the most that a file can make the codec allocate besides its steps
};

// The steps that fit the memory limit.
struct StepBudget {
  size_t frames;    // in a step
  size_t pictures;  // in a step. If there are fewer than frames, a step ends early where many frames are wanted.
  size_t stepsInFlight;
  // There is a set of scratch memory for each step in flight. If memory is short they share one, and then no step is
  // prepared while another runs.
  size_t scratchSets;
  uint64_t bytes;  // of all pictures and scratch memory
};

// Sizes the steps to take at most half of the memory limit, though never fewer than two steps of one frame. Throws if
// those exceed the whole limit.
StepBudget budgetSteps(const DecoderSettings& settings, const StepSizing& sizing = {});

std::unique_ptr<Decoder> makeStepDecoder(const DecoderSettings& settings, const StepBudget& budget,
                                         std::unique_ptr<DecodeKernels> kernels);

}  // namespace rdv::gpu
