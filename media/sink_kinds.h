#pragma once

#include <cstdint>
#include <string_view>

#include "media/audio_encoder.h"
#include "media/sink.h"
#include "media/video_encoder.h"

namespace rdv {

enum class Timing : uint8_t {
  kNone,      // frames simply follow each other
  kFromZero,  // only the steps between frames
  kPositive,  // timestamps from 0 up
  kAny,
};

// What a kind of export can hold.
struct SinkTraits {
  SinkKind kind;
  std::string_view extension;
  const char* muxer;
  Timing timing = Timing::kNone;
  bool tracks = false;
  bool chapters = false;
  bool colour = false;
  bool range = false;
  bool rotation = false;
  bool aspect = false;
};

const SinkTraits& traitsOf(SinkKind kind);

// Throws Fault::kFailed if the kind has no exact way to store such pictures.
VideoCoding codingFor(SinkKind kind, const PictureFormat& format);

// How to store audio that a browser could not play from this kind. Nothing if it could, or the kind is not for sharing.
std::optional<AudioCoding> sharedAudioCoding(SinkKind kind, const AVCodecParameters& audio);

// A line for each part of the settings that the kind has no place for.
std::vector<std::string> lossesOf(const SinkSettings& settings);

}  // namespace rdv
