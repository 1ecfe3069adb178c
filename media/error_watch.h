#pragma once

#include <optional>
#include <string>

namespace rdv::av {

// Takes FFmpeg's log away from the terminal. Call it before anything that may log.
void captureLog();

// Keeps the first error that FFmpeg logs, on any thread, for a demuxer or decoder whose `opaque` points here.
// Much damage shows nowhere else.
class ErrorWatch {
 public:
  ErrorWatch();
  ErrorWatch(const ErrorWatch&) = delete;
  ErrorWatch& operator=(const ErrorWatch&) = delete;
  ~ErrorWatch();

  void report(const std::string& message);
  [[nodiscard]] std::optional<std::string> first() const;
};

}  // namespace rdv::av
