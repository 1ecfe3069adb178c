#pragma once

#include <cstdint>

#include "container/format/fields.h"
#include "core/packet.h"
#include "core/stream.h"

// Serialises and parses the structures that several chunk bodies share: tags, side data, chapters and the descriptions
// of video and tracks. The get functions throw ErrorKind::kDamaged for a value that the format forbids.
namespace rdv::container {

inline constexpr uint64_t kMaxTracks = 1024;
inline constexpr uint64_t kMaxListItems = 65536;
// The limit on frame numbers, counts and offsets. It leaves room to keep counting from them without overflow.
inline constexpr int64_t kMaxCount = int64_t{1} << 62;

// The first format version that has tracks other than audio and subtitles.
inline constexpr uint64_t kVersionOfExtraTrackKinds = 2;

void putTags(FieldWriter& out, const Tags& tags);
Tags getTags(FieldReader& in);

void putSideData(FieldWriter& out, const SideData& sideData);
SideData getSideData(FieldReader& in);

void putCodec(FieldWriter& out, CodecId codec);
CodecId getCodec(FieldReader& in);

void putVideo(FieldWriter& out, const VideoDescription& video);
VideoDescription getVideo(FieldReader& in);

// Omits the track's tags, which no decoder needs, and an attached file's bytes, which have chunks of their own.
void putTrack(FieldWriter& out, const Track& track);
Track getTrack(FieldReader& in, uint64_t version);

void putChapter(FieldWriter& out, const Chapter& chapter);
Chapter getChapter(FieldReader& in);

}  // namespace rdv::container
