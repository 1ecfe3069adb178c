#pragma once

#include <cstdint>
#include <functional>

#include "gpu/codecs.h"
#include "pipeline/report.h"
#include "platform/files/output_file.h"
#include "platform/interruption.h"

namespace rdv {

// What all jobs of one run share. A job fills a report as it goes and throws Error for any end but a good one.
struct Context {
  RuntimeOptions resources;
  OutputGuard& guard;
  Interruption& interruption;
  // Called often, on the job's thread. `step` is a word such as "verifying", and `frames` is how far that has come.
  // Without a step it only passes new warnings on.
  std::function<void(const Report& report, const char* step, int64_t frames)> progress;
};

}  // namespace rdv
