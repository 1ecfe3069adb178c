#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/picture.h"
#include "core/time.h"

namespace rdv {

using Tags = std::vector<std::pair<std::string, std::string>>;
// Named blobs that go with a stream, a frame or a packet, such as an ICC profile or the samples to skip.
using SideData = std::vector<std::pair<std::string, std::vector<uint8_t>>>;

// Returns the first value of that name in Tags or SideData, or null.
template <class List>
auto* findValue(List& list, std::string_view name) {
  const auto found = std::ranges::find_if(list, [&](const auto& entry) { return entry.first == name; });
  return found == list.end() ? nullptr : &found->second;
}

template <class List>
void eraseValue(List& list, std::string_view name) {
  std::erase_if(list, [&](const auto& entry) { return entry.first == name; });
}

template <class List>
void setValue(List& list, std::string_view name, typename List::value_type::second_type value) {
  auto* old = findValue(list, name);
  (old != nullptr ? *old : list.emplace_back(name, decltype(value)()).second) = std::move(value);
}

// The values of these enumerations are stored in files.
enum class ColourRange : uint8_t { kUnknown = 0, kLimited = 1, kFull = 2 };
enum class FieldOrder : uint8_t { kUnknown = 0, kProgressive = 1, kTopFirst = 2, kBottomFirst = 3 };
// A file may also have tracks of other kinds, from a later version. They are carried along like data.
enum class TrackKind : uint8_t { kAudio = 1, kSubtitle = 2, kVideo = 3, kData = 4, kAttachment = 5 };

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

// A stream beside the main video, whose packets are kept as they came. An attachment has no packets.
struct Track {
  TrackKind kind = TrackKind::kAudio;
  std::string codec;  // its common short name, such as "aac"
  Rational timeBase{1, 1000};
  std::vector<uint8_t> setup;  // the codec's global header, or the attached file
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
  SideData sideData;

  bool operator==(const TrackPacket&) const = default;
};

struct Chapter {
  Rational timeBase{1, 1000};
  int64_t start = 0;
  int64_t end = 0;
  Tags tags;

  bool operator==(const Chapter&) const = default;
};

// Chapters with the same start keep their order.
std::vector<Chapter> inOrderOfStart(const std::vector<Chapter>& chapters);

// An optional chunk of an .rdv file whose type this version does not know. It is copied wherever its neighbours go.
struct UnknownChunk {
  uint8_t type = 0;
  std::vector<uint8_t> body;

  bool operator==(const UnknownChunk&) const = default;
};

// What goes with one frame beside its pixels and its time.
struct FrameExtras {
  // It overrides the video stream's side data of the same name, and an empty value cancels that. Null if there is none.
  std::shared_ptr<const SideData> sideData;
  std::vector<UnknownChunk> unknownChunks;  // that lie between this frame and the one before

  [[nodiscard]] bool hasSameSideData(const FrameExtras& other) const {
    return sideData == other.sideData || (sideData && other.sideData && *sideData == *other.sideData);
  }
};

// What belongs to the recording as a whole.
struct Metadata {
  Tags tags;
  Tags videoTags;
  std::vector<Track> tracks;
  std::vector<Chapter> chapters;
  std::optional<int64_t> wallClock;         // of the first frame, in microseconds since 1970 UTC
  Tags videoParameters;                     // such as the video stream's disposition
  SideData videoSideData;                   // that holds for all frames
  std::vector<UnknownChunk> unknownChunks;  // that lie before the first frame

  bool operator==(const Metadata&) const = default;
};

}  // namespace rdv
