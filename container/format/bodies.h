#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "container/format/fields.h"
#include "core/packet.h"
#include "core/stream.h"

// Serialises and parses the bodies of head, sync and track chunks (docs/format/container.md), for Writer and Parser.
// The parsers throw ErrorKind::kDamaged, or ErrorKind::kFailed if the body needs a newer format version.
namespace rdv::container {

// Reads the version that a body needs, and throws ErrorKind::kFailed if it is newer than ours.
uint64_t checkVersion(FieldReader& in);

// The head holds the tags and chapters. The rest of each track's description and the wall-clock time are stored in the
// sync chunks.
void putHead(FieldWriter& out, const Metadata& metadata);
Metadata parseHead(Bytes body);

// The body of a sync chunk, which holds all that a reader needs to start at the key frame that follows.
struct Sync {
  int64_t frame = 0;
  int64_t pts = 0;
  uint32_t link = 0;                 // seeds the key chunk's checksum, so one from another group is rejected
  std::optional<int64_t> wallClock;  // of the key frame, in microseconds since 1970 UTC
  CodecId codec = CodecId::kScreen;
  VideoDescription video;
  std::vector<Track> tracks;        // without their tags
  std::vector<int64_t> trackBases;  // for each track, the time to which its packets' timestamps are relative

  // Returns the wall-clock time of a later frame, which may use another time base.
  [[nodiscard]] std::optional<int64_t> wallClockAt(int64_t ticks, Rational timeBase) const;
};

// The format leaves a sync chunk's link and track bases to the writer. These two say how Writer chooses them, so that
// SyncRebuilder can reconstruct a lost sync chunk.
//
// The link counts frames from the start of the part, so that a join leaves the video chunks' checksums unchanged.
constexpr uint32_t linkForKey(uint64_t digest, int64_t frameInPart) {
  return static_cast<uint32_t>(digest + static_cast<uint64_t>(frameInPart));
}
// Returns the track bases for a part whose first frame has this time.
std::vector<int64_t> trackBasesAt(int64_t pts, Rational timeBase, const std::vector<Track>& tracks);

void putSync(FieldWriter& out, const Sync& sync);
Sync parseSync(Bytes body);

// Writes a track chunk's body up to the packet's data, which the caller appends.
void putTrackFields(FieldWriter& out, const TrackPacket& packet, int64_t base);
TrackPacket parseTrackPacket(Bytes body, std::span<const int64_t> bases);

}  // namespace rdv::container
