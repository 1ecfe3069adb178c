#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

// Defines the exception that every layer throws. The tools turn its kind into an exit code, and librdv into a status.
namespace rdv {

enum class ErrorKind : uint8_t {
  kFailed,      // Something could not be read, written or run.
  kUsage,       // The request makes no sense.
  kDamaged,     // The data contradicts its format or its checksums.
  kUnfinished,  // The data is intact, but its end is missing.
  kMismatch,    // Two things that should be equal differ.
};

// An inner layer throws this with the cause, and the outer layers add the file and the frame as it passes through.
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

  // Returns the whole message in one line, as "FILE: frame N: CAUSE".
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

// Returns the error for a failed system call. Its cause is "cannot ACTION: " and the text of the errno value `number`.
Error systemError(const std::string& action, int number);

}  // namespace rdv
