#pragma once

#include <optional>

#include "binding.h"
#include "core/error_handling.h"
#include "embed/frame_reader.h"

namespace rdv::python {

// A FrameReader on a file descriptor, on bytes or on a Python function, which it keeps alive.
class Reader {
 public:
  Reader(const nb::bytes& name, nb::object source, uint64_t size, int threads, uint64_t maxMemory);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  [[nodiscard]] embed::FrameReader& frames() const { return *frames_; }
  // Runs an action on frames(), and names the file in its errors.
  template <class Action>
  auto with(const Action& action) const {
    return inFile(frames_->name(), [&] { return action(*frames_); });
  }

  // Returns the seconds from the first frame to a time.
  [[nodiscard]] double secondsTo(int64_t ticks, Rational timeBase) const;

 private:
  nb::object source_;
  std::unique_ptr<embed::FrameReader> frames_;
};

// Returns what the recording states about itself, as plain Python values.
nb::dict describeRecording(const Reader& reader);

}  // namespace rdv::python
