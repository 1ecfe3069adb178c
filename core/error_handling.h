#pragma once

#include <optional>
#include <string>

#include "core/error.h"

// Helpers for the layers that catch an Error, to add context to it or to decide whether they can go on.
namespace rdv {

// Runs `action`, and adds the name of the file to any Error that it throws. The exception keeps its dynamic type.
template <class Action>
auto inFile(const std::string& path, const Action& action) {
  try {
    return action();
  } catch (Error& error) {
    error.inFile(path);
    throw;
  }
}

// Returns an error of the same kind and at the same frame, but with another file name and cause.
inline Error reworded(const Error& error, const std::string& file, const std::string& cause) {
  Error result(error.kind(), cause);
  if (const std::optional<int64_t> frame = error.frame()) result.atFrame(*frame);
  return result.inFile(file);
}

// Returns the same error with the remark appended to its cause.
inline Error withRemark(const Error& error, const std::string& remark) {
  return reworded(error, error.file(), error.cause() + "; " + remark);
}

// An output has a hidden temporary name until it is complete. If the error has that name or none, this returns it with
// the name that the user knows. An error about another file is returned unchanged.
inline Error withFinalName(const Error& error, const std::string& hidden, const std::string& known) {
  return error.file().empty() || error.file() == hidden ? reworded(error, known, error.cause()) : error;
}

// Returns whether the data is damaged or cut short. What was read before such an error is still good.
inline bool isBadData(const Error& error) {
  return error.kind() == ErrorKind::kDamaged || error.kind() == ErrorKind::kUnfinished;
}

// Runs `action`, and drops its error if that is about bad data. Use it where another pass will report the damage.
template <class Action>
void ignoringBadData(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    if (!isBadData(error)) throw;
  }
}

}  // namespace rdv
