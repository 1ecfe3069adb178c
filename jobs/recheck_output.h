#pragma once

#include <functional>

#include "core/advice.h"
#include "core/error_handling.h"
#include "pipeline/context.h"

// Verifies an existing output that the encode or export job is about to skip.
namespace rdv {

// Runs `check` on the output of an earlier run, and returns whether that output can stay. If it is bad, this warns and
// returns false where overwriting is allowed, and otherwise throws.
inline bool recheckOutput(const Context& context, Report& report, const std::function<void()>& check) {
  try {
    check();
  } catch (const Error& error) {
    if (!isBadData(error) && error.kind() != ErrorKind::kMismatch) throw;
    if (!context.guard.force()) throw reworded(error, error.file(), error.cause() + advise(Advice::kMakeAgain));
    report.warnings.emplace_back(withRemark(error, "it is made again").what());
    return false;
  }
  report.verified = true;
  return true;
}

}  // namespace rdv
