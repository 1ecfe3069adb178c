#pragma once

#include <cstdint>
#include <optional>

#include "gpu/codecs.h"
#include "stream/batch_decoder.h"
#include "stream/stream_encoder.h"

// Chooses between the CPU and the GPU for each encoder and decoder that a job makes. When the user leaves the choice
// open, it takes the GPU if the time that this saves is more than the time that it takes to start.
namespace rdv {

enum class Direction : uint8_t { kEncode, kDecode };

// Says how much there is to code. A codec's time follows these figures, and hardly the number of frames.
struct Content {
  double pixels = 0;        // of all frames that differ from the one before
  double screenBytes = 0;   // their size with the `screen` codec, or 0 if that is not known
  double cpuOnlyShare = 0;  // the share of those pixels that is stored with a codec which no GPU decodes

  // Both return nothing if the number of frames is not known. The first assumes that every second frame changes. The
  // second takes the frames to be like the rest of their file.
  static std::optional<Content> guess(std::optional<double> frames, const PictureFormat& format);
  static std::optional<Content> ofFile(std::optional<double> frames, const FileSummary& file);
  // Improves on the guess with two nearby frames. Where they differ as film does, it takes all frames to do so.
  static Content ofSample(double frames, const PictureFormat& format, const PictureView& earlier,
                          const PictureView& later);
};

// Describes a job for that estimate.
struct Workload {
  Direction direction = Direction::kEncode;
  Delivery delivery = Delivery::kHost;  // where a decoder's pictures go
  std::optional<Content> content;
  int threads = 1;
  size_t jobs = 1;  // the number of jobs in the run, which share the cost of starting CUDA
};

// Returns whether a GPU would finish before the CPU, including its start-up. Returns false for an unknown length.
bool gpuFinishesFirst(const Workload& work);

// Makes the encoders or decoders of one job, each on the device that the user has asked for. With "auto" it tries the
// GPU if that should finish first, and falls back to the CPU. A codec that runs only on the CPU never starts CUDA.
class DeviceChooser {
 public:
  DeviceChooser(RuntimeOptions options, std::optional<Content> content)
      : options_(std::move(options)), content_(content) {}
  DeviceChooser(const DeviceChooser&) = delete;
  DeviceChooser& operator=(const DeviceChooser&) = delete;
  ~DeviceChooser() = default;

  // Both factories borrow this object.
  EncoderFactory encoders();
  DecoderFactory decoders();

  // From now on, a failure on the GPU is an error instead of a reason to use the CPU.
  void requireGpu() { options_.device.kind = DeviceRequest::Kind::kCuda; }

  // These return whether an encoder or a decoder has been made, and on which device the last one was.
  [[nodiscard]] bool hasChosen() const { return hasChosen_; }
  [[nodiscard]] CudaIndex device() const { return device_; }

 private:
  void choose(CodecId codec, Direction direction, Delivery delivery, const std::function<void(CudaIndex)>& make);

  RuntimeOptions options_;
  std::optional<Content> content_;
  bool hasChosen_ = false;
  CudaIndex device_;
};

}  // namespace rdv
