#include "api/arguments.h"

#include <fmt/format.h>

#include <sstream>

#include "core/error.h"
#include "gpu/runtime/device.h"
#include "platform/parse_values.h"

namespace rdv::api {

void require(bool holds, const char* cause) {
  if (!holds) throw Error(ErrorKind::kUsage, cause);
}

void parseOptions(const char* options, RuntimeOptions& runtimeOptions, OptionSetters setters) {
  setters["device"] = [&](const std::string& value) { runtimeOptions.device = parseDevice(value); };
  setters["threads"] = [&](const std::string& value) { runtimeOptions.threads = parseThreads(value); };
  std::istringstream words(options == nullptr ? "" : options);
  for (std::string word; words >> word;) {
    const size_t equals = word.find('=');
    const auto setter = setters.find(word.substr(0, equals));
    if (equals == std::string::npos || setter == setters.end())
      throw Error(ErrorKind::kUsage, fmt::format("unknown option '{}'", word));
    setter->second(word.substr(equals + 1));
  }
}

FrontEndWording optionWording() {
  const auto advice = [](Advice wanted, std::string_view /*detail*/) {
    return std::string(wanted == Advice::kOverwrite ? "the option overwrite=1 replaces it" : "");
  };
  const auto settingName = [](Setting setting) {
    return std::string_view(setting == Setting::kMemoryLimit ? "the option max-memory" : "");
  };
  return {advice, settingName};
}

CudaIndex deviceOf(const rdv_frame& frame) {
  return (frame.flags & RDV_ON_DEVICE) != 0 ? CudaIndex(gpu::deviceOfPointer(frame.planes[0])) : std::nullopt;
}

}  // namespace rdv::api
