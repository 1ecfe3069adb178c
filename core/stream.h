#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/picture.h"
#include "core/time.h"

namespace rdv {

using Tags = std::vector<std::pair<std::string, std::string>>;

// The values of these enumerations are stored in files.
enum class ColourRange : uint8_t { kUnknown = 0, kLimited = 1, kFull = 2 };
enum class FieldOrder : uint8_t { kUnknown = 0, kProgressive = 1, kTopFirst = 2, kBottomFirst = 3 };
enum class TrackKind : uint8_t { kAudio = 1, kSubtitle = 2 };

struct Colour {
  // Code points of ITU-T H.273, in which 2 is "unspecified".
  uint8_t primaries = 2;
  uint8_t transfer = 2;
  uint8_t matrix = 2;
  ColourRange range = ColourRange::kUnknown;
  uint8_t chromaSiting = 0;  // H.273's Chroma420SampleLocType plus 1; 0 is unknown

  bool operator==(const Colour&) const = default;
};

// All that is needed to show a frame. It changes only at a key frame.
struct VideoDescription {
  PictureFormat format;
  Rational timeBase{1, 1000};  // seconds per tick
  Rational frameRate;          // a hint; 0 if unknown
  Rational pixelAspect;        // 0 if unknown
  Colour colour;
  FieldOrder fieldOrder = FieldOrder::kUnknown;
  std::optional<std::array<int32_t, 9>> displayMatrix;  // rotation and mirroring, as in ISO/IEC 14496-12

  bool operator==(const VideoDescription&) const = default;
};

// An audio or subtitle stream whose packets are kept as they came.
struct Track {
  TrackKind kind = TrackKind::kAudio;
  std::string codec;  // its common short name, such as "aac"
  Rational timeBase{1, 1000};
  std::vector<uint8_t> setup;  // the codec's global header
  Tags parameters;             // what a muxer must know, by name: sample rate, channel layout, disposition...
  Tags tags;

  bool operator==(const Track&) const = default;
};

struct TrackPacket {
  uint32_t track = 0;
  std::optional<int64_t> pts;  // in the track's time base
  std::optional<int64_t> dts;
  int64_t duration = 0;
  bool key = true;
  bool discard = false;  // needed by the decoder, but not played
  std::vector<uint8_t> data;
  std::vector<std::pair<std::string, std::vector<uint8_t>>> sideData;  // by name, such as samples to skip

  bool operator==(const TrackPacket&) const = default;
};

struct Chapter {
  Rational timeBase{1, 1000};
  int64_t start = 0;
  int64_t end = 0;
  Tags tags;

  bool operator==(const Chapter&) const = default;
};

// What belongs to the recording as a whole.
struct Metadata {
  Tags tags;
  Tags videoTags;
  std::vector<Track> tracks;
  std::vector<Chapter> chapters;
  std::optional<int64_t> wallClock;  // of the first frame, in microseconds since 1970 UTC

  bool operator==(const Metadata&) const = default;
};

}  // namespace rdv
