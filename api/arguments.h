#pragma once

#include <functional>
#include <map>
#include <string>

#include "api/rdv.h"
#include "core/advice.h"
#include "embed/recording.h"
#include "embed/require.h"
#include "gpu/device_request.h"

// Checks and translates the arguments of librdv's calls. Bad ones throw ErrorKind::kUsage.
namespace rdv::api {

using embed::require;

using OptionSetters = std::map<std::string, std::function<void(const std::string& value)>>;

// Gives each word "name=value" to its setter. The options `device` and `threads` go to `runtimeOptions`.
void parseOptions(const char* options, RuntimeOptions& runtimeOptions, OptionSetters setters);

embed::RecordingOptions parseWriterOptions(const char* options);

embed::FrameTiming timingOf(const rdv_frame& frame);

// Returns the wording with which messages from the lower layers refer to librdv's options.
FrontEndWording optionWording();

// Returns the CUDA device whose memory holds the frame's planes, or nothing if they are in host memory.
CudaIndex deviceOf(const rdv_frame& frame);

}  // namespace rdv::api
