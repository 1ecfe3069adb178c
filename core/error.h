#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace rdv {

enum class ErrorKind : uint8_t {
  kFailed,      // could not read, write or run
  kUsage,       // the request makes no sense
  kDamaged,     // the data contradicts its format or its checksums
  kUnfinished,  // the data is whole but its end is missing
  kMismatch,    // two things that should be equal differ
};

// The one exception of the toolchain. Inner layers give the cause; outer ones add the file and the frame.
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string cause);

  // Both keep a value that is already set, since the innermost layer knows best.
  Error& inFile(const std::string& file);
  Error& atFrame(int64_t frame);

  [[nodiscard]] ErrorKind kind() const { return kind_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::optional<int64_t> frame() const { return frame_; }

  // One line: "FILE: frame N: CAUSE".
  [[nodiscard]] const char* what() const noexcept override { return line_.c_str(); }

 private:
  void compose();

  ErrorKind kind_;
  std::string cause_;
  std::string file_;
  std::optional<int64_t> frame_;
  std::string line_;
};

// Returns the usage error for a value that a user has typed, as in "\"x\" is not a time".
Error badValue(std::string_view text, std::string_view expected);

// Converts a size from a file to one in memory. On a 32-bit machine it throws ErrorKind::kFailed if that does not fit.
inline size_t toSize(uint64_t bytes) {
  if (!std::in_range<size_t>(bytes)) throw Error(ErrorKind::kFailed, "the data is too large for a 32-bit machine");
  return static_cast<size_t>(bytes);
}

// "cannot ACTION: " and the text of the error number.
Error systemError(const std::string& action, int number);

}  // namespace rdv
