#pragma once

#include <cstdint>
#include <optional>

#include "gpu/codecs.h"
#include "stream/batch_decoder.h"
#include "stream/stream_encoder.h"

// What `--device auto` means.
namespace rdv {

enum class Direction : uint8_t { kEncode, kDecode };

struct Work {
  Direction direction = Direction::kEncode;
  Delivery delivery = Delivery::kHost;  // of a decoder's pictures
  std::optional<double> pixels;         // pixels a frame times frames, if the length is known
  int threads = 1;
  size_t jobs = 1;  // of the batch
};

// Whether a GPU, with the time that it takes to start, would finish before the CPU. False for an unknown length.
bool gpuFinishesFirst(const Work& work);

// Makes the encoders or decoders of one job, each on the device that the user has asked for. With "auto" it tries the
// GPU if that should finish first, and falls back to the CPU.
class DeviceChooser {
 public:
  // `frames` is how many frames the job will code, if that is known.
  DeviceChooser(RuntimeOptions options, std::optional<double> frames) : options_(std::move(options)), frames_(frames) {}
  DeviceChooser(const DeviceChooser&) = delete;
  DeviceChooser& operator=(const DeviceChooser&) = delete;
  ~DeviceChooser() = default;

  // Both factories borrow this object.
  EncoderFactory encoders();
  DecoderFactory decoders();

  // Returns whether an encoder or a decoder has been made, and where the last one was.
  [[nodiscard]] bool hasChosen() const { return hasChosen_; }
  [[nodiscard]] CudaIndex device() const { return device_; }

 private:
  void choose(Direction direction, Delivery delivery, const PictureFormat& format,
              const std::function<void(CudaIndex)>& make);

  RuntimeOptions options_;
  std::optional<double> frames_;
  bool hasChosen_ = false;
  CudaIndex device_;
};

}  // namespace rdv
