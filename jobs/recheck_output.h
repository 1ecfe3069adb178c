#pragma once

#include <functional>

#include "core/advice.h"
#include "core/error_handling.h"
#include "pipeline/context.h"

namespace rdv {

// Runs `check` on the output of an earlier run, and returns whether that can stay. A bad one is an error, or only a
// warning where it may be overwritten.
inline bool passesAgain(const Context& context, Report& report, const std::function<void()>& check) {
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
