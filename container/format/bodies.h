#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "container/format/fields.h"
#include "core/packet.h"
#include "core/stream.h"

// The bodies of head, sync and track chunks. Parsers throw ErrorKind::kDamaged, or ErrorKind::kFailed for a newer
// version.
namespace rdv::container {

// Reads the version that a body needs, and throws ErrorKind::kFailed if it is newer than ours.
uint64_t checkVersion(FieldReader& in);

// The head holds tags and chapters. Of the tracks it has only their tags, and it has no wall-clock time.
void putHead(FieldWriter& out, const Metadata& metadata);
Metadata parseHead(Bytes body);

// What a reader needs to start at the key frame that follows.
struct Sync {
  int64_t frame = 0;
  int64_t pts = 0;
  uint32_t link = 0;  // for the key chunk, so that no other passes in its place
  std::optional<int64_t> wallClock;
  CodecId codec = CodecId::kScreen;
  VideoDescription video;
  std::vector<Track> tracks;        // without their tags
  std::vector<int64_t> trackBases;  // from which the times of each track's packets count

  // Of a later frame, whose time base may be another.
  [[nodiscard]] std::optional<int64_t> wallClockAt(int64_t ticks, Rational timeBase) const;
};

void putSync(FieldWriter& out, const Sync& sync);
Sync parseSync(Bytes body);

// All but the packet's data, which ends the body.
void putTrackFields(FieldWriter& out, const TrackPacket& packet, int64_t base);
TrackPacket parseTrackPacket(Bytes body, std::span<const int64_t> bases);

}  // namespace rdv::container
