#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "core/track/track_info.h"
#include "gpu/codecs.h"
#include "pipeline/report.h"
#include "platform/files/output_file.h"
#include "platform/interruption.h"

// Defines the environment that cli/ gives to every job and to the player.
namespace rdv {

// What a job is doing, for its progress line.
enum class Step : uint8_t {
  kRecording,
  kEncoding,
  kVerifying,
  kComparing,
  kChoosingColours,
  kExporting,
  kHashing,
  kListing,
  kScanning,
  kCopying
};

// Holds the settings and services with which a job runs. A job fills a Report as it goes, and throws Error unless it
// succeeds.
struct Context {
  RuntimeOptions runtimeOptions;
  OutputGuard& guard;
  Interruption& interruption;
  // The job calls this often, on its own thread. `frames` is how many frames the step has done. A call without a step
  // only shows new warnings.
  std::function<void(const Report& report, std::optional<Step> step, int64_t frames)> progress;

  // Returns the guard for an output with this content. Keys include passwords, so they make it private.
  [[nodiscard]] OutputGuard& guardFor(const Metadata& content) const {
    if (hasKeys(content)) guard.keepSecret();
    return guard;
  }
};

}  // namespace rdv
