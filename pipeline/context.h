#pragma once

#include <cstdint>
#include <functional>

#include "core/limits.h"
#include "pipeline/devices.h"
#include "pipeline/report.h"
#include "platform/files/output_file.h"
#include "platform/interruption.h"

namespace rdv {

struct RuntimeOptions {
  DeviceRequest device;
  int threads = 0;  // 0 is one for each core
  uint64_t maxMemory = kDefaultMaxMemory;
  bool scalar = false;
};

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
