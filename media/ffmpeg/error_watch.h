#pragma once

#include <optional>
#include <string>

namespace rdv::av {

// Keeps the first error that FFmpeg logs, on any thread, for a demuxer or decoder whose `opaque` points here.
// Much damage shows nowhere else.
class ErrorWatch {
 public:
  ErrorWatch();
  ErrorWatch(const ErrorWatch&) = delete;
  ErrorWatch& operator=(const ErrorWatch&) = delete;
  ~ErrorWatch();

  static void reportTo(const void* opaque, const std::string& message);

  void report(const std::string& message);
  [[nodiscard]] std::optional<std::string> first() const;
};

}  // namespace rdv::av
