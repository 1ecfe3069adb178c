#pragma once

#include <cstdint>
#include <optional>

#include "gpu/codecs.h"
#include "stream/batch_decoder.h"
#include "stream/stream_encoder.h"

// Chooses between the CPU and the GPU for each encoder and decoder that a job makes. When the user leaves the choice
// open, it estimates both run times from measured throughputs and the GPU's start-up cost, and takes the shorter.
namespace rdv {

enum class Direction : uint8_t { kEncode, kDecode };

// Describes a job for that estimate.
struct Workload {
  Direction direction = Direction::kEncode;
  Delivery delivery = Delivery::kHost;  // where a decoder's pictures go
  std::optional<double> pixels;         // the total of all frames, if the length is known
  int threads = 1;
  size_t jobs = 1;  // the number of jobs in the run, which share the cost of starting CUDA
};

// Returns whether a GPU would finish before the CPU, including its start-up. Returns false for an unknown length.
bool gpuFinishesFirst(const Workload& work);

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

  // These return whether an encoder or a decoder has been made, and on which device the last one was.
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
