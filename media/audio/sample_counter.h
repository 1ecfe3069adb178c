#pragma once

#include <memory>

#include "media/audio/sound_packet.h"
#include "media/ffmpeg/av.h"

// The first stage of SoundTimeline, which needs the length of every packet to position it.
namespace rdv {

// Counts the samples in each packet of an audio track. The size of a PCM packet and the header of a FLAC frame give the
// count. Any other codec has to be decoded.
class SampleCounter {
 public:
  // With `wantsFrames`, every packet is decoded and carries its frames.
  SampleCounter(const Track& track, bool wantsFrames);

  // Fills in every field of the result except its position and its hidden samples.
  SoundPacket measure(TrackPacket packet);
  // Returns the samples that the decoder has held back, as a packet without data.
  SoundPacket drain();
  // Fills in `sound.frames` unless they are present. The codec must be one whose packets decode independently.
  void ensureDecoded(SoundPacket& sound);

 private:
  [[nodiscard]] int64_t countWithoutDecoding(const TrackPacket& packet) const;
  // Decodes into `sound`; a null packet drains the decoder. Returns how many samples the decoder asks to have skipped.
  int64_t decode(const AVPacket* packet, SoundPacket& sound);
  // Tries to open the decoder on the first call. Returns whether it is open.
  bool openDecoder();

  Rational timeBase_;
  av::Owned<AVCodecParameters> parameters_;
  bool wantsFrames_;
  // These two describe the latest decoded frame, or the track until there is one.
  int rate_;
  int channels_;

  bool triedDecoder_ = false;
  av::Owned<AVCodecContext> decoder_;
  av::Owned<AVCodecContext> parserContext_;
  std::shared_ptr<AVCodecParserContext> parser_;  // reads FLAC's frame headers; null for other codecs
};

}  // namespace rdv
