#include "api/arguments.h"

#include <fmt/format.h>

#include <sstream>

#include "core/error.h"
#include "gpu/runtime/device.h"
#include "media/input/raw_format.h"
#include "platform/parse_values.h"

namespace rdv::api {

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

embed::RecordingOptions parseWriterOptions(const char* options) {
  using Value = const std::string&;
  embed::RecordingOptions parsed;
  const auto setOverwrite = [&](Value v) {
    require(v == "0" || v == "1", "overwrite is 0 or 1");
    parsed.overwrite = v == "1";
  };
  parseOptions(options, parsed.runtime,
               {{"codec", [&](Value v) { parsed.encoder.codec = &findCodec(v); }},
                {"effort", [&](Value v) { parsed.encoder.effort = parseEffort(v); }},
                {"keyint", [&](Value v) { parsed.encoder.keyInterval = parseTime(v); }},
                {"seek-time", [&](Value v) { parsed.encoder.seekTime = parseTime(v); }},
                {"rate", [&](Value v) { parsed.tick = reciprocal(parseFrameRate(v)); }},
                {"overwrite", setOverwrite}});
  return parsed;
}

embed::FrameTiming timingOf(const rdv_frame& frame) {
  return {.time = (frame.flags & RDV_TIMED) != 0 ? std::optional(frame.time) : std::nullopt,
          .duration = frame.duration,
          .key = (frame.flags & RDV_KEY) != 0};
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
