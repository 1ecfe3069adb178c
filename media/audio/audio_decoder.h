#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/stream.h"

// Decodes an audio track for the player, and resamples it to the one format that the player's sound output takes. Cuts,
// joins and exports need exact sample positions, so they use media/audio/sound_timeline.h instead.
namespace rdv {

// All sound is played in this format, as interleaved stereo floats from -1 to 1.
inline constexpr int kSoundRate = 48'000;
inline constexpr int kSoundChannels = 2;

struct SoundBlock {
  std::optional<int64_t> pts;  // in the track's time base
  std::vector<float> values;   // in the playback format
};

class AudioDecoder {
 public:
  // Throws ErrorKind::kFailed if this FFmpeg cannot decode the track.
  explicit AudioDecoder(const Track& track);
  AudioDecoder(const AudioDecoder&) = delete;
  AudioDecoder& operator=(const AudioDecoder&) = delete;
  ~AudioDecoder();

  // Returns no blocks for a packet that cannot be decoded.
  std::vector<SoundBlock> decode(const TrackPacket& packet);
  // Drops the state of the decoder and the resampler. Call it after a seek.
  void restart();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
