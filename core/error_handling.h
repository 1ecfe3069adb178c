#pragma once

#include <optional>
#include <string>

#include "core/error.h"

namespace rdv {

// Runs `action` and names the file in its error, which keeps its type.
template <class Action>
auto inFile(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (Error& error) {
    error.inFile(path);
    throw;
  }
}

// The same fault at the same frame, in other words.
inline Error reworded(const Error& error, const std::string& file, const std::string& cause) {
  Error result(error.kind(), cause);
  if (const std::optional<int64_t> frame = error.frame()) result.atFrame(*frame);
  return result.inFile(file);
}

inline Error withRemark(const Error& error, const std::string& remark) {
  return reworded(error, error.file(), error.cause() + "; " + remark);
}

// The error of a file that is still under its hidden name, or of no file, with the name that the user knows.
inline Error renamed(const Error& error, const std::string& hidden, const std::string& known) {
  return error.file().empty() || error.file() == hidden ? reworded(error, known, error.cause()) : error;
}

// Whether the data is at fault, so that what came before the error is good.
inline bool isBadData(const Error& error) {
  return error.kind() == ErrorKind::kDamaged || error.kind() == ErrorKind::kUnfinished;
}

// For a pass over an input whose damage another pass will report.
template <class Action>
void ignoringBadData(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (!isBadData(error)) throw;
  }
}

}  // namespace rdv
