#include "gpu/device_request.h"

#include <limits>

#include "core/error.h"
#include "core/strings.h"
#include "platform/parse_values.h"

namespace rdv {

std::string deviceName(CudaIndex device) { return device ? "cuda:" + std::to_string(*device) : "cpu"; }

DeviceRequest parseDevice(std::string_view text) {
  using enum DeviceRequest::Kind;
  constexpr std::string_view kNumbered = "cuda:";
  const std::string name = lowerCase(text);
  if (name == "auto") return {kAuto};
  if (name == "cpu") return {kCpu};
  if (name == "cuda") return {kCuda};
  const auto index = name.starts_with(kNumbered) ? parseWholeNumber(text.substr(kNumbered.size())) : std::nullopt;
  if (!index || *index > std::numeric_limits<int>::max()) throw badValue(text, "auto, cpu, cuda or cuda:N");
  return {kCuda, static_cast<int>(*index)};
}

bool tryOnGpu(bool required, const OnGpuFallback& onFallback, const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const Error& error) {
    if (required || error.kind() != ErrorKind::kFailed) throw;
    if (onFallback) onFallback(error.cause());
    return false;
  }
}

}  // namespace rdv
