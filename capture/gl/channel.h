#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "core/stream.h"
#include "platform/files/descriptor.h"

namespace rdv::capture {

// rdvrec's end of capture/gl/protocol.h. Failures are ErrorKind::kFailed. A program that outlives it goes on without
// being recorded.
class GlChannel {
 public:
  GlChannel();
  GlChannel(const GlChannel&) = delete;
  GlChannel& operator=(const GlChannel&) = delete;
  ~GlChannel() = default;

  // For the command's environment.
  [[nodiscard]] Tags variables(const std::string& writerOptions, std::chrono::nanoseconds period) const;

  // Moves on to the next process's stream. False if none has come within that time.
  bool accept(std::chrono::milliseconds patience);
  // Returns 0 at the stream's end, and nothing if no byte has come within that time.
  std::optional<size_t> read(std::span<uint8_t> into, std::chrono::milliseconds patience);
  // Makes the stream end after what has been sent so far.
  void hangUp();
  // Safe on any thread.
  void askForKey();

  // What the hook has left; empty if nothing. That we have hung up on it is no failure.
  [[nodiscard]] std::string failure() const;
  [[nodiscard]] std::string device() const;

 private:
  std::shared_ptr<const std::string> folder_;
  Descriptor listener_;
  std::mutex mutex_;
  Descriptor stream_;
  std::optional<std::string> failureBefore_;  // we hung up
};

}  // namespace rdv::capture
