#pragma once

#include <future>

#include "pipeline/frame_encoder.h"

namespace rdv {

// Encodes, on a thread of its own, frames that are pushed as they happen.
class EncoderThread {
 public:
  // Returns once the encoder is ready, and throws if it cannot be made. `deliver` runs on that thread. At most
  // `queuedPictures` wait for it, besides any repeats.
  EncoderThread(const EncoderOptions& coding, const RuntimeOptions& resources, const PictureFormat& first,
                size_t queuedPictures, FrameEncoder::Deliver deliver);
  EncoderThread(const EncoderThread&) = delete;
  EncoderThread& operator=(const EncoderThread&) = delete;
  ~EncoderThread() { queue_.close(); }

  [[nodiscard]] CudaIndex device() const { return device_; }
  // Waits for room. Both throw what the thread has failed with.
  void push(Item item);
  void finish();

 private:
  void run(FrameEncoder& encoder, const FrameEncoder::Deliver& deliver);

  Queue<Item> queue_;
  CudaIndex device_;
  std::promise<void> ready_;
  std::shared_future<void> running_;  // last, so that it ends before the rest goes
};

}  // namespace rdv
