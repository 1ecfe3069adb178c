#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "core/stream.h"
#include "media/ffmpeg/av.h"

// Describes decoded sound and the ways to encode it without loss. The audio stages of cuts, exports and comparisons
// share these types.
namespace rdv {

// The format of decoded sound. Channels are always interleaved.
struct SoundFormat {
  int rate = 0;
  std::string layout;  // such as "stereo"
  AVSampleFormat sampleFormat = AV_SAMPLE_FMT_NONE;

  // Returns the format that decoding the track yields. What the track does not state defaults to 48 kHz, stereo, float.
  static SoundFormat of(const Track& track);
  static SoundFormat of(const AVFrame& frame);

  [[nodiscard]] int channels() const;
  // Returns the size in bytes of one sample of all channels.
  [[nodiscard]] size_t stride() const;
  // Returns the byte value that fills a buffer with silence.
  [[nodiscard]] uint8_t silence() const { return sampleFormat == AV_SAMPLE_FMT_U8 ? 0x80 : 0; }
  // Makes a frame in this format, without samples.
  [[nodiscard]] av::Owned<AVFrame> makeFrame() const;
  bool operator==(const SoundFormat&) const = default;
};

// A view of consecutive samples. Producer and consumer agree on their SoundFormat.
struct SampleRun {
  int64_t position = 0;  // of the first sample, in samples from timestamp 0
  std::span<const uint8_t> bytes;
};

// Names one of FFmpeg's encoders, with the format of its input and its options.
struct SoundCoding {
  std::string encoder;
  SoundFormat format;
  Tags options;
};

// Raises the track's sample rate and channel layout to hold this frame. A transport stream announces a track without
// its format, and may change the format at any packet.
void widenFormat(Track& track, const AVFrame& frame);

// Returns whether the codec is PCM whose packets hold only whole samples, with no header as on a DVD.
bool isRawPcm(const AVCodecParameters& audio);
// Returns whether the track's codec is lossless.
bool isLossless(const Track& track);

// Returns the PCM coding that holds the track's decoded samples exactly.
SoundCoding pcmCodingFor(const Track& track);
// Returns the FLAC coding that holds them exactly. Returns nothing unless every supported FFmpeg can encode it, which
// requires 16 or 24 bits and at most 8 channels.
std::optional<SoundCoding> flacCodingFor(const Track& track);

}  // namespace rdv
