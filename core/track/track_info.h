#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/stream.h"

// Reads and edits the description of a Track, whose parameters docs/format/side-data.md lists.
namespace rdv {

using PacketCallback = std::function<void(TrackPacket&&)>;

// These three return an empty text, or 0, if the track lacks the parameter.
std::string parameterOf(const Track& track, std::string_view name);
int64_t numberParameterOf(const Track& track, std::string_view name);
int sampleRateOf(const Track& track);

// A track's side data is stored among its parameters, under names with a common prefix.
SideData sideDataOf(const Track& track);
void setSideData(Track& track, const SideData& sideData);

// Input events are two tracks of data with these codecs, so that the keys can be left out without reading any packet.
inline constexpr std::string_view kPointerCodec = "rdv_pointer";
inline constexpr std::string_view kKeysCodec = "rdv_keys";
inline bool isKeysTrack(const Track& track) { return track.kind == TrackKind::kData && track.codec == kKeysCodec; }
inline bool isInputTrack(const Track& track) {
  return isKeysTrack(track) || (track.kind == TrackKind::kData && track.codec == kPointerCodec);
}

bool hasAudio(const Metadata& metadata);
inline bool hasKeys(const Metadata& metadata) { return std::ranges::any_of(metadata.tracks, isKeysTrack); }
// Returns whether the track is audio that was cut or joined, and therefore has exact timestamps.
bool isEdited(const Track& track);
// Returns whether the track is the timecode track of a QuickTime file.
bool isTimecode(const Track& track);

// Returns `coded` with what `original` states apart from its codec: its tags, disposition, frame rate and side data.
Track withMetadataFrom(Track coded, const Track& original);

// Returns "audio", "subtitles", "video", "data" or "attachment".
std::string_view kindName(TrackKind kind);
// Returns a name for messages, such as "track 2 (audio, aac)". `index` counts from 0, and the name from 1.
std::string trackName(const Track& track, size_t index);

// Returns the packet's presentation time, or else its decoding time.
std::optional<Nanoseconds> timeOf(const TrackPacket& packet, Rational timeBase);

}  // namespace rdv
