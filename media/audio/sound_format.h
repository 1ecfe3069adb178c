#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/stream.h"
#include "media/ffmpeg/av.h"

namespace rdv {

// The form of decoded sound, whose channels are interleaved.
struct SoundFormat {
  int rate = 0;
  std::string layout;  // such as "stereo"
  AVSampleFormat sampleFormat = AV_SAMPLE_FMT_NONE;

  // What decoding the track gives. Whatever the track does not state is taken as 48 kHz, stereo and float.
  static SoundFormat of(const Track& track);
  static SoundFormat of(const AVFrame& frame);

  [[nodiscard]] int channels() const;
  // The bytes of one sample of every channel.
  [[nodiscard]] size_t stride() const;
  // The byte of which silence is made.
  [[nodiscard]] uint8_t silence() const { return sampleFormat == AV_SAMPLE_FMT_U8 ? 0x80 : 0; }
  // Makes a frame in this format, without samples.
  [[nodiscard]] av::Owned<AVFrame> makeFrame() const;
  bool operator==(const SoundFormat&) const = default;
};

// Borrowed samples in some SoundFormat.
struct SampleRun {
  int64_t position = 0;  // of the first, in samples from timestamp 0
  std::span<const uint8_t> bytes;
};

// One of FFmpeg's encoders, and the sound that it is given.
struct SoundCoding {
  std::string encoder;
  SoundFormat format;
  Tags options;
};

// Whether the codec is PCM whose packets hold nothing but whole samples.
bool isPlainPcm(const AVCodecParameters& audio);
// Whether decoding gives back what was encoded.
bool isLossless(const Track& track);

// PCM that holds the track's decoded samples exactly.
SoundCoding asPcm(const Track& track);
// FLAC likewise, where every FFmpeg can encode that: for 16 and 24 bits and up to 8 channels.
std::optional<SoundCoding> asFlac(const Track& track);

}  // namespace rdv
