#pragma once

#include <atomic>

#include "pipeline/device_chooser.h"
#include "platform/threads/consumer_thread.h"

// Encodes the frames of a screen recording on a thread of its own, so that a slow frame does not delay the next
// capture. A picture is encoded in a hurry (InputFrame::hurried) if a later one is already waiting, so that the
// recorder gives up some compression before it has to skip a tick.
namespace rdv {

class EncoderThread {
 public:
  // Throws if the encoder cannot be made. `sink` runs on the new thread. At most `queuedPictures` wait for the encoder,
  // besides any repeats and track packets.
  EncoderThread(const EncoderOptions& options, const RuntimeOptions& runtimeOptions, const PictureFormat& first,
                size_t queuedPictures, StreamEncoder::BatchSink sink);

  // Returns the device on which the first frames are encoded.
  [[nodiscard]] CudaIndex device() const { return firstDevice_; }
  // Returns how many pictures have been hurried so far.
  [[nodiscard]] int64_t hurriedPictures() const { return hurriedPictures_; }

  // `push` waits for room in the queue, and `finish` for the last packet. Both rethrow the thread's error.
  void push(StreamItem item);
  void finish() { thread_.finish(); }

 private:
  void encode(Queue<StreamItem>& queue, const StreamEncoder::BatchSink& sink);

  DeviceChooser chooser_;
  StreamEncoder encoder_;
  CudaIndex firstDevice_;
  std::atomic<size_t> waitingPictures_ = 0;
  std::atomic<int64_t> hurriedPictures_ = 0;
  ConsumerThread<StreamItem> thread_;
};

}  // namespace rdv
