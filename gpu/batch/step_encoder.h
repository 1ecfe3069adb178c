#pragma once

#include <memory>

#include "codec/codec.h"
#include "gpu/batch/frame_uploader.h"
#include "gpu/runtime/cuda.h"

// Moves frames to the device and packets from it for any codec, two steps at a time, so that copies overlap kernels.
namespace rdv::gpu {

struct PacketRecord {
  uint64_t digest;
  uint64_t at;  // in the step's output, where packets follow each other in order
  uint64_t bytes;
  FrameKind kind;
};

struct EncodeStep : StepFrames {
  PacketRecord* records = nullptr;  // both in device memory, for the kernels to fill
  uint8_t* output = nullptr;
};

class EncodeKernels {
 public:
  virtual ~EncodeKernels() = default;
  [[nodiscard]] virtual size_t maxPacketBytes() const = 0;
  // Queues all work of the step and does not wait for it.
  virtual void launch(const EncodeStep& step, const Stream& stream) = 0;
};

// Steps have at most `stepFrames` frames.
std::unique_ptr<Encoder> makeStepEncoder(const PictureFormat& format, size_t stepFrames,
                                         std::unique_ptr<EncodeKernels> kernels);

}  // namespace rdv::gpu
