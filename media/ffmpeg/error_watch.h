// Catches the errors that FFmpeg only logs. Its demuxers and decoders often log damage and then return success, and a
// muxer's log says more than its error code. Source and Muxer each keep an ErrorWatch for that reason.

#pragma once

#include <optional>
#include <string>

namespace rdv::av {

// Keeps the first error that FFmpeg logs, on any thread, for a format or codec context whose `opaque` points here.
class ErrorWatch {
 public:
  ErrorWatch();
  ErrorWatch(const ErrorWatch&) = delete;
  ErrorWatch& operator=(const ErrorWatch&) = delete;
  ~ErrorWatch();

  // Reports to the watch at this address, if there is one. The log callback passes a context's `opaque`.
  static void reportTo(const void* opaque, const std::string& message);

  // Stores the message, unless an earlier one is stored.
  void report(const std::string& message);
  [[nodiscard]] std::optional<std::string> first() const;
};

}  // namespace rdv::av
