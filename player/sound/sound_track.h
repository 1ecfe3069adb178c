// Random access to a recording's audio, for SoundPlayer. A track appears as one unbroken sequence of samples, which
// count from the first frame, with silence wherever it has no packet.
//
// Audio has no index of its own. So a jump seeks to a key frame a little before the wanted time, and reads on until it
// has the samples or the video is so far ahead that they cannot come any more.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "container/reader.h"
#include "media/audio/audio_decoder.h"
#include "stream/playback/frame_table.h"

namespace rdv::player {

// The duration of one sample, as a time base.
inline constexpr Rational kSample{1, kSoundRate};

class SoundTrack {
 public:
  // Borrows the source and the table.
  SoundTrack(ByteSource& source, const FrameTable& frameTable);

  // Selects a track by its index among all tracks. Throws ErrorKind::kFailed if it cannot be decoded.
  void choose(uint32_t track);
  // Fills `values` with interleaved samples from sample `first` on. That may be anywhere, but near the last read is
  // fastest.
  void read(int64_t first, std::span<float> values);

 private:
  // A run of decoded samples.
  struct Piece {
    int64_t first = 0;
    std::vector<float> values;

    [[nodiscard]] int64_t end() const { return first + std::ssize(values) / kSoundChannels; }
  };

  void seekNear(int64_t sample);
  bool readRecord(int64_t wanted);
  [[nodiscard]] int64_t toSamples(int64_t ticks, Rational timeBase) const;

  Reader reader_;
  const FrameTable& frameTable_;
  uint32_t track_ = 0;
  std::unique_ptr<AudioDecoder> decoder_;
  std::optional<int64_t> completeFrom_;  // From this sample on, `pieces_` has all the audio that the reader has passed.
  std::deque<Piece> pieces_;
  int64_t videoReached_ = 0;  // the time of the last frame read, in samples
};

}  // namespace rdv::player
