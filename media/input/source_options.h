#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/time.h"
#include "media/input/raw_format.h"

namespace rdv {

struct SourceOptions {
  std::optional<RawFormat> raw;          // the input is bare frames
  std::optional<Rational> sequenceRate;  // of images, which have no times of their own; 25 if not given
  bool audio = true;
  bool otherTracks = true;
  bool live = false;  // packets are given as they come, and never wait for a frame
  int threads = 0;    // for the decoder; 0 is one for each core
  // Asked before each packet, and ten times a second while a read waits. Once it says yes, the source hands out the
  // whole frames that it has and ends without an error. It is called on the thread that calls the source.
  std::function<bool()> interrupted;
  std::vector<uint8_t> prefix;  // the first bytes of a pipe, if the caller has already taken them from it
};

// What the input claims about itself. Good for a progress bar, and for nothing else.
struct SourceHints {
  std::optional<int64_t> frames;
  std::optional<double> seconds;
};

}  // namespace rdv
