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

#include "core/picture/picture.h"
#include "core/time.h"

// Describes all that a recording holds apart from its pixels: how the video is to be shown, the other tracks and their
// packets, chapters, tags and side data. Importers fill these types, container/ stores them (docs/format/container.md),
// and exporters read them. They depend neither on FFmpeg nor on the encoding in a file.
namespace rdv {

// A list of (name, value) pairs of text, such as ("title", "Demo").
using Tags = std::vector<std::pair<std::string, std::string>>;
// A list of named binary values that go with a stream, a frame or a packet, such as an ICC profile or the number of
// audio samples to skip. docs/format/side-data.md lists the names.
using SideData = std::vector<std::pair<std::string, std::vector<uint8_t>>>;

// Returns a pointer to the first value of that name in Tags or SideData, or null if there is none.
template <class List>
auto* findValue(List& list, std::string_view name) {
  const auto found = std::ranges::find_if(list, [&](const auto& entry) { return entry.first == name; });
  return found == list.end() ? nullptr : &found->second;
}

// Removes every entry of that name.
template <class List>
void eraseValue(List& list, std::string_view name) {
  std::erase_if(list, [&](const auto& entry) { return entry.first == name; });
}

// Replaces the first value of that name, or appends an entry if there is none.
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

// Says how sample values map to colours.
struct Colour {
  // These three are code points of ITU-T H.273, in which 2 means "unspecified".
  uint8_t primaries = 2;
  uint8_t transfer = 2;
  uint8_t matrix = 2;
  ColourRange range = ColourRange::kUnknown;
  uint8_t chromaSiting = 0;  // H.273's Chroma420SampleLocType plus 1; 0 is unknown

  bool operator==(const Colour&) const = default;
};

// Holds all that is needed to show a frame, apart from its pixels. It can change only at a key frame.
struct VideoDescription {
  PictureFormat format;
  Rational timeBase{1, 1000};  // seconds per tick
  Rational frameRate;          // in frames a second, or 0 if unknown; only a hint, as each frame has its own time
  Rational pixelAspect;        // a pixel's width over its height, or 0 if unknown
  Colour colour;
  FieldOrder fieldOrder = FieldOrder::kUnknown;
  std::optional<std::array<int32_t, 9>> displayMatrix;  // rotation and mirroring, as in ISO/IEC 14496-12

  bool operator==(const VideoDescription&) const = default;
};

// Describes a stream other than the main video, such as sound or subtitles. Its packets are stored as its own codec
// made them. An attachment has no packets.
struct Track {
  TrackKind kind = TrackKind::kAudio;
  std::string codec;  // the codec's common short name, such as "aac"
  Rational timeBase{1, 1000};
  std::vector<uint8_t> setup;  // the codec's global header, or the attached file
  Tags parameters;             // what a muxer must know, such as the sample rate and the channel layout
  Tags tags;

  bool operator==(const Track&) const = default;
};

// One coded packet of a Track. Its times are in ticks of that track's time base.
struct TrackPacket {
  uint32_t track = 0;          // an index into Metadata::tracks
  std::optional<int64_t> pts;  // presentation time
  std::optional<int64_t> dts;  // decoding time
  int64_t duration = 0;
  bool key = true;       // Decoding can start at this packet.
  bool discard = false;  // The decoder needs this packet, but its output is not played.
  std::vector<uint8_t> data;
  SideData sideData;

  bool operator==(const TrackPacket&) const = default;
};

// A part of the recording that players offer as a place to jump to. Its times are in ticks of its own time base.
struct Chapter {
  Rational timeBase{1, 1000};
  int64_t start = 0;
  int64_t end = 0;
  Tags tags;

  bool operator==(const Chapter&) const = default;
};

// Returns the chapters sorted by their start. Those with the same start keep their order.
std::vector<Chapter> sortedByStart(const std::vector<Chapter>& chapters);

// An optional chunk of an .rdv file whose type this version does not know. Cutting, joining and recoding copy it along
// with the frames around it, so that data from a later version survives.
struct UnknownChunk {
  uint8_t type = 0;
  std::vector<uint8_t> body;

  bool operator==(const UnknownChunk&) const = default;
};

// Holds the optional data of one frame.
struct FrameExtras {
  // This overrides the entries of Metadata::videoSideData that have the same names, and an empty value cancels such an
  // entry. It is null if the frame has no side data.
  std::shared_ptr<const SideData> sideData;
  std::vector<UnknownChunk> unknownChunks;  // those between the frame before and this one

  [[nodiscard]] bool hasSameSideData(const FrameExtras& other) const {
    return sideData == other.sideData || (sideData && other.sideData && *sideData == *other.sideData);
  }
};

// Holds what applies to the recording as a whole.
struct Metadata {
  Tags tags;
  Tags videoTags;  // the tags of the main video stream
  std::vector<Track> tracks;
  std::vector<Chapter> chapters;
  std::optional<int64_t> wallClock;         // the time of the first frame, in microseconds since 1970 UTC
  Tags videoParameters;                     // like Track::parameters, for the main video stream
  SideData videoSideData;                   // the side data that applies to all frames
  std::vector<UnknownChunk> unknownChunks;  // those before the first frame

  bool operator==(const Metadata&) const = default;
};

}  // namespace rdv
