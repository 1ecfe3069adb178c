// The options with which a Source is opened, and the estimates that it gives of its length. The SourceDemuxer shares
// both.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/time.h"
#include "media/input/raw_format.h"

namespace rdv {

struct SourceOptions {
  std::optional<RawFormat> raw;          // set if the input is raw frames without a container
  std::optional<Rational> sequenceRate;  // the frame rate of an image sequence; 25 if not set
  bool audio = true;                     // whether audio streams become tracks
  bool otherTracks = true;               // whether all other streams do
  bool live = false;                     // packets are returned as they arrive, and never wait for a frame
  int threads = 0;                       // for the decoder; 0 means one for each core
  // The source calls this before each packet, and ten times a second while a read waits, always on its caller's thread.
  // Once it returns true, the source returns the complete frames that it has and ends without an error.
  std::function<bool()> interrupted;
  std::vector<uint8_t> prefix;  // the first bytes of a pipe, if the caller has already taken them from it
};

// The length that the input's headers claim. It may be wrong, so use it only to show progress.
struct SourceHints {
  std::optional<int64_t> frames;
  std::optional<double> seconds;
};

}  // namespace rdv
