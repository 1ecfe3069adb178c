#pragma once

#include "pipeline/device_chooser.h"
#include "platform/threads/consumer_thread.h"

// Encodes the frames of a screen recording on a thread of its own, so that a slow frame does not delay the next
// capture.
namespace rdv {

class EncoderThread {
 public:
  // Throws if the encoder cannot be made. `sink` runs on the new thread. At most `queuedPictures` wait for the encoder,
  // besides any repeats and track packets.
  EncoderThread(const EncoderOptions& options, const RuntimeOptions& runtimeOptions, const PictureFormat& first,
                size_t queuedPictures, StreamEncoder::BatchSink sink);

  // Returns the device on which the first frames are encoded.
  [[nodiscard]] CudaIndex device() const { return firstDevice_; }

  // `push` waits for room in the queue, and `finish` for the last packet. Both rethrow the thread's error.
  void push(StreamItem item) { thread_.push(item, item.hasNewPicture() ? 1 : 0); }
  void finish() { thread_.finish(); }

 private:
  DeviceChooser chooser_;
  StreamEncoder encoder_;
  CudaIndex firstDevice_;
  ConsumerThread<StreamItem> thread_;
};

}  // namespace rdv
