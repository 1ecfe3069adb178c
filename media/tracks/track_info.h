#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/stream.h"

// What can be told of a track from its description, without loading FFmpeg.
namespace rdv {

using PacketCallback = std::function<void(TrackPacket&&)>;

// These give an empty text, or 0, where the track lacks the parameter.
std::string parameterOf(const Track& track, std::string_view name);
int64_t numberParameterOf(const Track& track, std::string_view name);
int sampleRateOf(const Track& track);

SideData sideDataOf(const Track& track);
void setSideData(Track& track, const SideData& sideData);

bool hasAudio(const Metadata& metadata);
// Whether the track is audio that was cut or joined.
bool isEdited(const Track& track);
// Whether it is the timecode track of a QuickTime file.
bool isTimecode(const Track& track);

// Returns `coded` with all that `original` says beside its coding: its tags, disposition and side data.
Track withCodingOf(Track coded, const Track& original);

// "audio", "subtitles", "video", "data" or "attachment".
std::string_view kindName(TrackKind kind);
// Such as "track 2 (audio, aac)" or "track 4 (attachment, font.ttf)". The index counts from 0, and the text from 1.
std::string trackName(const Track& track, size_t index);

// Returns the packet's presentation time, or else its decoding time.
std::optional<Nanoseconds> timeOf(const TrackPacket& packet, Rational timeBase);

}  // namespace rdv
