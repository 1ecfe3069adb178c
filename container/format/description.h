#pragma once

#include <cstdint>

#include "container/format/fields.h"
#include "core/packet.h"
#include "core/stream.h"

// The stream descriptions as fields. Readers throw ErrorKind::kDamaged for a value that the format forbids.
namespace rdv::container {

inline constexpr uint64_t kMaxTracks = 1024;
inline constexpr uint64_t kMaxListItems = 65536;
// Leaves room to count on from any stored number without overflow.
inline constexpr int64_t kMaxCount = int64_t{1} << 62;

// The first format version that has tracks other than audio and subtitles.
inline constexpr uint64_t kVersionOfFurtherTracks = 2;

void putTags(FieldWriter& out, const Tags& tags);
Tags getTags(FieldReader& in);

void putSideData(FieldWriter& out, const SideData& sideData);
SideData getSideData(FieldReader& in);

void putCodec(FieldWriter& out, CodecId codec);
CodecId getCodec(FieldReader& in);

void putVideo(FieldWriter& out, const VideoDescription& video);
VideoDescription getVideo(FieldReader& in);

// Without its tags, which no decoder needs, and without an attached file, which has chunks of its own.
void putTrack(FieldWriter& out, const Track& track);
Track getTrack(FieldReader& in, uint64_t version);

void putChapter(FieldWriter& out, const Chapter& chapter);
Chapter getChapter(FieldReader& in);

}  // namespace rdv::container
