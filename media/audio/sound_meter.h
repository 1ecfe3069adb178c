#pragma once

#include <memory>

#include "media/audio/sound_packet.h"
#include "media/ffmpeg/av.h"

namespace rdv {

// Finds how many samples each packet of an audio track holds, and which of them are hidden. PCM and FLAC tell that in
// their size or header. Any other codec is decoded.
class SoundMeter {
 public:
  // With `wantsSamples`, every packet is decoded.
  SoundMeter(const Track& track, bool wantsSamples);

  // Sets all but the position.
  SoundPacket measure(TrackPacket packet);
  // Returns the samples that the decoder has held back, as a packet without data.
  SoundPacket drain();
  // Decodes one packet of a codec whose packets stand alone, unless that has been done.
  void decodeAlone(SoundPacket& sound);

 private:
  [[nodiscard]] int64_t countWithoutDecoding(const TrackPacket& packet) const;
  // Returns how many samples the decoder itself wants to have skipped.
  int64_t decode(const AVPacket* packet, SoundPacket& sound);
  bool openDecoder();

  Rational timeBase_;
  av::Owned<AVCodecParameters> parameters_;
  bool wantsSamples_;
  int rate_;
  int channels_;
  int64_t toSkip_;
  bool triedDecoder_ = false;
  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVCodecContext> parserContext_;
  std::shared_ptr<AVCodecParserContext> parser_;
};

}  // namespace rdv
