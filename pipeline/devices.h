#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "pipeline/codecs.h"

// Puts codecs on the device that the user asked for, and limits the threads.
namespace rdv {

struct DeviceRequest {
  enum class Kind : uint8_t { kAuto, kCpu, kCuda };

  Kind kind = Kind::kAuto;
  int index = 0;
  size_t jobs = 1;  // that share the start of CUDA

  bool operator==(const DeviceRequest&) const = default;
};

// "cpu" or "cuda:N".
std::string deviceName(CudaIndex device);

template <class Coder>
struct Placed {
  std::unique_ptr<Coder> coder;
  CudaIndex device;
};

// `frames` is how many the coder will see, if that is known. With kAuto, a GPU that fails gives way to the CPU.
Placed<Encoder> placeEncoder(const CodecEntry& codec, DeviceRequest request, const EncoderSettings& settings,
                             std::optional<double> frames);
Placed<Decoder> placeDecoder(const CodecEntry& codec, DeviceRequest request, const DecoderSettings& settings,
                             std::optional<double> frames);

// While one exists, the codecs of the process use at most that many threads together. 0 is one for each core.
class ThreadLimit {
 public:
  explicit ThreadLimit(int threads);

 private:
  std::shared_ptr<void> control_;
};

}  // namespace rdv
