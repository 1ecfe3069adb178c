#include "api/writer.h"

#include "api/arguments.h"
#include "gpu/runtime/device.h"

namespace rdv::api {

void Writer::write(const rdv_frame& frame) {
  PictureView from = planes_.viewOf(frame);
  PlaneFormat& format = planes_.formatOf(frame);
  const CudaIndex frameDevice = deviceOf(frame);
  gl_.collect();
  StreamItem item = recording_.makeItem(timingOf(frame));
  recording_.prepare(format.format(), frameDevice);
  // A frame stays on the GPU only if its planes need no repacking, which is done on the CPU.
  if (frameDevice && recording_.device() && format.hasSamePlanesAs(format.format())) {
    embed::copyPlanes(format.shapes(), from, recording_.attachPicture(item, format.format(), Memory::kDevice));
    return recording_.push(std::move(item));
  }
  if (frameDevice) {
    gpu::useDevice(*frameDevice);
    const MutablePictureView staging = staging_.layOut(format.shapes());
    embed::copyPlanes(format.shapes(), from, staging);
    from = staging;
  }
  format.widenFor(from);
  format.pack(from, recording_.attachPicture(item, format.format(), Memory::kHost));
  recording_.push(std::move(item));
}

void Writer::repeat(const rdv_frame& frame) {
  gl_.collect();
  recording_.repeat(timingOf(frame));
}

void Writer::finish() {
  try {
    gl_.release();
  } catch (const Error&) {
    recording_.finish();  // The frames before the last one are good.
    throw;
  }
  recording_.finish();
}

}  // namespace rdv::api
