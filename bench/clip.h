#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/stream.h"
#include "pipeline/edit/selection.h"

// Loads the video that rdvbench measures with. It is decoded into memory once, so that no timing includes reading it.
namespace rdv::bench {

// A recording's video in host memory. A repeated frame has memory of its own, or a codec would always find it in the
// processor's cache.
struct Clip {
  Metadata metadata;
  VideoDescription video;
  std::vector<Picture> pictures;
  std::vector<FrameTime> times;
  std::vector<size_t> changed;  // the numbers of the first frame and of each that differs from the one before
  std::vector<std::string> warnings;

  // Returns the numbers of all frames, in order.
  [[nodiscard]] std::vector<size_t> allFrames() const;
  [[nodiscard]] double duration() const;  // in seconds
};

// Loads a range of frames from an .rdv file, or from any video that FFmpeg reads. The clip ends early, with a warning,
// where the picture's size or pixel format changes. Throws if it would take more than a third of the machine's memory.
Clip loadClip(const std::string& path, FrameRange range);

}  // namespace rdv::bench
