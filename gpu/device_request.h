#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/limits.h"

// What a user can ask for about where and how the codecs run: the device, the threads and the memory limit. The tools
// and librdv fill this in, and it exists in builds without CUDA too.
namespace rdv {

// The index of a CUDA device, or nothing for the CPU.
using CudaIndex = std::optional<int>;

// Returns "cpu" or "cuda:N".
std::string deviceName(CudaIndex device);

struct DeviceRequest {
  enum class Kind : uint8_t { kAuto, kCpu, kCuda };

  Kind kind = Kind::kAuto;
  int index = 0;
  size_t jobs = 1;  // the number of jobs that share the cost of starting CUDA

  bool operator==(const DeviceRequest&) const = default;
};

// Reads "auto", "cpu", "cuda" or "cuda:N" in any letter case, or throws ErrorKind::kUsage.
DeviceRequest parseDevice(std::string_view text);

// Is told why work that was meant for a GPU goes on without it. It may be called on any thread.
using OnGpuFallback = std::function<void(const std::string& cause)>;

// Runs an action that needs a GPU, and returns whether it succeeded. Every fallback from the GPU goes through here. If
// the action fails with ErrorKind::kFailed, the cause goes to `onFallback`, and the caller does without the GPU. With
// `required`, and for errors of other kinds, the error is thrown instead.
bool tryOnGpu(bool required, const OnGpuFallback& onFallback, const std::function<void()>& action);

struct RuntimeOptions {
  DeviceRequest device;
  int threads = 0;  // 0 stands for one for each core
  uint64_t maxMemory = kDefaultMaxMemory;
  bool scalar = false;  // run the scalar code on the CPU, whatever the device
  OnGpuFallback onGpuFallback;

  [[nodiscard]] bool requiresGpu() const { return device.kind == DeviceRequest::Kind::kCuda; }
};

}  // namespace rdv
