#pragma once

#include <cstdint>

#include "container/fields.h"
#include "core/packet.h"
#include "core/stream.h"

// The stream descriptions as fields. Readers throw Fault::kDamaged for a value that the format forbids.
namespace rdv::container {

inline constexpr uint64_t kMaxTracks = 1024;
inline constexpr uint64_t kMaxListItems = 65536;
// Leaves room to count on from any stored number without overflow.
inline constexpr int64_t kMaxCount = int64_t{1} << 62;

void putTags(FieldWriter& out, const Tags& tags);
Tags getTags(FieldReader& in);

void putCodec(FieldWriter& out, CodecId codec);
CodecId getCodec(FieldReader& in);

void putVideo(FieldWriter& out, const VideoDescription& video);
VideoDescription getVideo(FieldReader& in);

// Without its tags, which no decoder needs.
void putTrack(FieldWriter& out, const Track& track);
Track getTrack(FieldReader& in);

void putChapter(FieldWriter& out, const Chapter& chapter);
Chapter getChapter(FieldReader& in);

}  // namespace rdv::container
