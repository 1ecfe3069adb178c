#pragma once

#include <cstdint>
#include <string_view>

#include "media/output/sink.h"
#include "media/output/video_encoder.h"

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
  bool range = false;  // and the chroma siting
  bool rotation = false;
  bool aspect = false;
  bool fields = false;
  bool furtherVideo = false;
};

const SinkTraits& traitsOf(SinkKind kind);

// The first returns nothing, and the second throws ErrorKind::kFailed, if the kind has no exact way to store such
// pictures.
std::optional<VideoCoding> findCoding(SinkKind kind, const PictureFormat& format);
VideoCoding codingFor(SinkKind kind, const PictureFormat& format);

}  // namespace rdv
