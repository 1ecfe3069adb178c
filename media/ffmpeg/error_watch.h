#pragma once

#include <optional>
#include <string>
#include <string_view>

struct AVFormatContext;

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

// Hears what any demuxer logs on this thread while a `Listening` for it exists.
class DemuxerListener {
 public:
  virtual ~DemuxerListener() = default;
  virtual void onMessage(const AVFormatContext& container, int level, std::string_view line) = 0;
  // FFmpeg has refused a picture size. Its other messages then say only that some argument is invalid.
  virtual void onInvalidSize(std::string_view line) = 0;
};

class Listening {
 public:
  explicit Listening(DemuxerListener& listener);
  Listening(const Listening&) = delete;
  Listening& operator=(const Listening&) = delete;
  ~Listening();

 private:
  DemuxerListener* outer_;
};

}  // namespace rdv::av
