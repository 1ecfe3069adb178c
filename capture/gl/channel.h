// rdvrec's end of the protocol in capture/gl/protocol.h. It makes the temporary folder and the socket, and receives the
// streams that the hook writes. jobs/record/record_gl.cpp copies them to the output.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "core/stream.h"
#include "platform/files/descriptor.h"

namespace rdv::capture {

// Failures throw ErrorKind::kFailed. A program that outlives the channel goes on without being recorded.
class GlChannel {
 public:
  GlChannel();
  GlChannel(const GlChannel&) = delete;
  GlChannel& operator=(const GlChannel&) = delete;
  ~GlChannel() = default;

  // Returns the environment variables that preload the hook into the command and configure it. `period` is the shortest
  // time between two swaps, or 0 to leave the program unpaced.
  [[nodiscard]] Tags variables(const std::string& writerOptions, std::chrono::nanoseconds period) const;

  // Moves on to the next process's stream. Returns false if none connects before the timeout.
  bool accept(std::chrono::milliseconds timeout);
  // Returns the number of bytes read: 0 at the stream's end, and nothing if no byte arrives before the timeout.
  std::optional<size_t> read(std::span<uint8_t> into, std::chrono::milliseconds timeout);
  // Makes the stream end after what has been sent so far.
  void hangUp();
  // Asks the hook for a key frame. It may be called on any thread.
  void askForKey();

  // Returns the message with which the hook gave up, or an empty string. A failure that `hangUp` caused does not count.
  [[nodiscard]] std::string failure() const;
  // Returns the name of the device on which the hook encodes, or an empty string before its first frame.
  [[nodiscard]] std::string device() const;

 private:
  std::shared_ptr<const std::string> folder_;  // Its deleter removes the folder.
  Descriptor listener_;
  std::mutex mutex_;  // Keeps `askForKey` from using the stream while it is replaced.
  Descriptor stream_;
  std::optional<std::string> failureBeforeHangUp_;
};

}  // namespace rdv::capture
