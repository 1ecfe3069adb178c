#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/stream.h"

namespace rdv {

// Encodes a live source's 16-bit samples as a FLAC track whose tick is one sample. Failures are ErrorKind::kFailed.
class FlacEncoder {
 public:
  FlacEncoder(int rate, int channels);
  FlacEncoder(const FlacEncoder&) = delete;
  FlacEncoder& operator=(const FlacEncoder&) = delete;
  ~FlacEncoder();

  [[nodiscard]] Track track() const;
  // Takes interleaved samples that start at `time`, and returns the packets that they complete. Where they overlap the
  // samples before, they are cut. A gap of up to a minute becomes silence, and a longer one stays a gap in the times.
  std::vector<TrackPacket> encode(int64_t time, std::span<const int16_t> samples);
  std::vector<TrackPacket> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
