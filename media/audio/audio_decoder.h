#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/stream.h"

namespace rdv {

// The one form of sound that is played: left and right in turn, from -1 to 1.
inline constexpr int kSoundRate = 48'000;
inline constexpr int kSoundChannels = 2;

struct SoundBlock {
  std::optional<int64_t> pts;  // in the track's time base
  std::vector<float> values;
};

class AudioDecoder {
 public:
  // Throws ErrorKind::kFailed if this FFmpeg cannot decode the track.
  explicit AudioDecoder(const Track& track);
  AudioDecoder(const AudioDecoder&) = delete;
  AudioDecoder& operator=(const AudioDecoder&) = delete;
  ~AudioDecoder();

  // A packet that cannot be decoded gives nothing.
  std::vector<SoundBlock> decode(const TrackPacket& packet);
  // The next packet does not follow the last.
  void restart();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
