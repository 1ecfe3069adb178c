#pragma once

#include "pipeline/device_chooser.h"
#include "platform/threads/consumer_thread.h"

namespace rdv {

// Encodes the frames of a live recording on a thread of its own.
class EncoderThread {
 public:
  // Throws if the encoder cannot be made. `sink` runs on the new thread. At most `queuedPictures` wait for the encoder,
  // besides any repeats and track packets.
  EncoderThread(const EncoderOptions& options, const RuntimeOptions& runtimeOptions, const PictureFormat& first,
                size_t queuedPictures, StreamEncoder::BatchSink sink);

  // Returns where the first frames are encoded.
  [[nodiscard]] CudaIndex device() const { return firstDevice_; }

  // The first waits for room. Both throw what the thread has failed with.
  void push(StreamItem item) { thread_.push(item, item.hasNewPicture() ? 1 : 0); }
  void finish() { thread_.finish(); }

 private:
  DeviceChooser chooser_;
  StreamEncoder encoder_;
  CudaIndex firstDevice_;
  ConsumerThread<StreamItem> thread_;
};

}  // namespace rdv
