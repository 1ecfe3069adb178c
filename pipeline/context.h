#pragma once

#include <cstdint>
#include <functional>

#include "gpu/codecs.h"
#include "pipeline/report.h"
#include "platform/files/output_file.h"
#include "platform/interruption.h"

// Defines the environment that cli/ gives to every job and to the player.
namespace rdv {

// Holds the settings and services with which a job runs. A job fills a Report as it goes, and throws Error unless it
// succeeds.
struct Context {
  RuntimeOptions runtimeOptions;
  OutputGuard& guard;
  Interruption& interruption;
  // The job calls this often, on its own thread. `step` is a word such as "verifying", and `frames` is how many frames
  // that step has done. A call with a null step only shows new warnings.
  std::function<void(const Report& report, const char* step, int64_t frames)> progress;
};

}  // namespace rdv
