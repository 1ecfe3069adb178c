#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/stream.h"
#include "pipeline/edit/selection.h"

namespace rdv::bench {

// A recording's video in host memory. A repeat has memory of its own, or it would always be found in a cache.
struct Clip {
  Metadata metadata;
  VideoDescription video;
  std::vector<Picture> pictures;
  std::vector<FrameTime> times;
  std::vector<size_t> changed;  // the frames that differ from the one before, and the first
  std::vector<std::string> warnings;

  [[nodiscard]] std::vector<size_t> allFrames() const;
  [[nodiscard]] double duration() const;
};

// Ends with a warning where the picture's size or pixel format changes. Throws for a clip that memory cannot hold.
Clip loadClip(const std::string& path, FrameRange range);

}  // namespace rdv::bench
