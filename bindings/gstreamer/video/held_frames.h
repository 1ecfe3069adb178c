#pragma once

#include <deque>
#include <mutex>

#include "bindings/gstreamer/owned.h"

namespace rdv::gst {

// Finds out which frame a program has got to, for the position query in frames.
//
// A sink that does not follow the clock reports the last frame that it was given, which may still wait in its queue.
// OpenCV's is up to two frames ahead of what the program has read. So each buffer carries a token in a meta, which
// converters pass on, and the oldest token that is still in use tells which frame the program holds.
class HeldFrames {
 public:
  // Must be called once, before the others.
  static void registerMeta();

  // Says that the frames sent so far stand before frame `first`.
  void restart(int64_t first);
  void track(GstBuffer* buffer, int64_t number);

  // Returns the number of the frame after the one that the program holds, given the number that the sinks report.
  // Frames that are held for much longer than a sink's queue explains are ignored. Any thread may call this.
  [[nodiscard]] int64_t correct(int64_t reported, bool playing) const;

 private:
  struct Entry {
    int64_t nextFrame = 0;
    Owned<GstBuffer> token;  // It is empty, and only its references count.

    [[nodiscard]] bool isHeld() const { return GST_MINI_OBJECT_REFCOUNT_VALUE(token.get()) > 1; }
  };

  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace rdv::gst
