#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/stream.h"

// Compresses the sound that the recorder captures (capture/audio/microphones.cpp).
namespace rdv {

// Encodes the 16-bit samples of a live source as a FLAC track whose time base is one sample. Failures throw
// ErrorKind::kFailed.
class FlacEncoder {
 public:
  FlacEncoder(int rate, int channels);
  FlacEncoder(const FlacEncoder&) = delete;
  FlacEncoder& operator=(const FlacEncoder&) = delete;
  ~FlacEncoder();

  [[nodiscard]] Track track() const;
  // Takes interleaved samples that start at `time`, in samples, and returns the packets that they complete. Samples
  // that overlap earlier ones are dropped. A gap of up to a minute is filled with silence, and a longer one remains as
  // a jump in the timestamps.
  std::vector<TrackPacket> encode(int64_t time, std::span<const int16_t> samples);
  // Encodes the samples that are still buffered, and returns the last packets.
  std::vector<TrackPacket> finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
