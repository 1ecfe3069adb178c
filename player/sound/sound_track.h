#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "container/reader.h"
#include "media/audio/audio_decoder.h"
#include "player/play/frame_table.h"

namespace rdv::player {

inline constexpr Rational kSample{1, kSoundRate};

// A recording's audio as one unbroken row of samples, which count from its first frame. Where there is none it is
// silent.
class SoundTrack {
 public:
  // Borrows both.
  SoundTrack(ByteSource& source, const FrameTable& frameTable);

  // By its number among all tracks. Throws ErrorKind::kFailed if that one cannot be decoded.
  void choose(uint32_t track);
  // From any place, and fastest from near the last.
  void read(int64_t first, std::span<float> values);

 private:
  struct Piece {
    int64_t first = 0;
    std::vector<float> values;

    [[nodiscard]] int64_t end() const { return first + std::ssize(values) / kSoundChannels; }
  };

  void moveNear(int64_t sample);
  bool readRecord(int64_t wanted);
  [[nodiscard]] int64_t sampleOf(int64_t ticks, Rational timeBase) const;

  Reader reader_;
  const FrameTable& frameTable_;
  uint32_t track_ = 0;
  std::unique_ptr<AudioDecoder> decoder_;
  std::optional<int64_t> from_;  // the pieces are all that has been found from this sample on
  std::deque<Piece> pieces_;
  int64_t videoReached_ = 0;
};

}  // namespace rdv::player
