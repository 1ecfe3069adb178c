#pragma once

#include <memory>

#include "codec/codec.h"
#include "gpu/batch/frame_uploader.h"
#include "gpu/runtime/cuda.h"

// The part of a GPU encoder that the tiled codecs share. It uploads frames, has the codec's EncodeKernels turn them
// into packets, and downloads those. Two steps (gpu/batch/step.h) are in flight, so that copies overlap kernels.
namespace rdv::gpu {

// What the kernels report about each frame.
struct PacketRecord {
  uint64_t digest;
  uint64_t at;  // the offset in the step's output, where packets follow each other in order
  uint64_t bytes;
  FrameKind kind;
};

struct EncodeStep : StepFrames {
  PacketRecord* records = nullptr;  // both in device memory, for the kernels to fill
  uint8_t* output = nullptr;
};

// What a codec supplies.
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
