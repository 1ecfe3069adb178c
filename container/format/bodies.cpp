#include "container/format/bodies.h"

#include <fmt/core.h>

#include "container/format/description.h"
#include "container/index.h"
#include "core/error.h"

namespace rdv::container {
namespace {

// The flags of a track chunk.
constexpr unsigned kHasPts = 1;
constexpr unsigned kHasDts = 2;
constexpr unsigned kIsKey = 4;
constexpr unsigned kIsDiscarded = 8;
constexpr unsigned kHasSideData = 16;

// Returns the oldest format version that can read a file with these tracks.
uint64_t versionNeeded(const std::vector<Track>& tracks) {
  const auto needsVersion2 = [](const Track& track) { return track.kind > TrackKind::kSubtitle; };
  return std::ranges::any_of(tracks, needsVersion2) ? kVersionOfExtraTrackKinds : 1;
}

}  // namespace

uint64_t checkVersion(FieldReader& in) {
  const uint64_t version = in.varint();
  require(version > 0, "there is no format version 0");
  if (version <= kFormatVersion) return version;
  throw Error(ErrorKind::kFailed,
              fmt::format("needs a newer rdv: the file has format version {}, and this one reads up to {}", version,
                          kFormatVersion));
}

void putHead(FieldWriter& out, const Metadata& metadata) {
  out.varint(versionNeeded(metadata.tracks));
  putTags(out, metadata.tags);
  putTags(out, metadata.videoTags);
  out.varint(metadata.tracks.size());
  for (const Track& track : metadata.tracks) putTags(out, track.tags);
  out.varint(metadata.chapters.size());
  for (const Chapter& chapter : metadata.chapters) putChapter(out, chapter);
}

Metadata parseHead(Bytes body) {
  FieldReader in(body);
  checkVersion(in);
  Metadata metadata{.tags = getTags(in), .videoTags = getTags(in)};
  metadata.tracks.resize(in.count(kMaxTracks));
  for (Track& track : metadata.tracks) track.tags = getTags(in);
  metadata.chapters.resize(in.count(kMaxListItems));
  for (Chapter& chapter : metadata.chapters) chapter = getChapter(in);
  in.expectEnd();
  return metadata;
}

std::optional<int64_t> Sync::wallClockAt(int64_t ticks, Rational timeBase) const {
  if (!wallClock) return std::nullopt;
  const int64_t start = rescaleDown(pts, video.timeBase, kMicrosecondTimeBase);
  return wrappingAdd(*wallClock, wrappingSub(rescaleDown(ticks, timeBase, kMicrosecondTimeBase), start));
}

std::vector<int64_t> trackBasesAt(int64_t pts, Rational timeBase, const std::vector<Track>& tracks) {
  std::vector<int64_t> bases(tracks.size());
  std::ranges::transform(tracks, bases.begin(),
                         [&](const Track& track) { return rescaleDown(pts, timeBase, track.timeBase); });
  return bases;
}

void putSync(FieldWriter& out, const Sync& sync) {
  out.varint(versionNeeded(sync.tracks));
  out.varint(sync.frame);
  out.signedVarint(sync.pts);
  out.fixed(sync.link, sizeof sync.link);
  out.varint(sync.wallClock ? 1 : 0);
  if (sync.wallClock) out.signedVarint(*sync.wallClock);
  putCodec(out, sync.codec);
  putVideo(out, sync.video);
  out.varint(sync.tracks.size());
  for (size_t i = 0; i < sync.tracks.size(); ++i) {
    putTrack(out, sync.tracks[i]);
    out.signedVarint(sync.trackBases[i]);
  }
}

Sync parseSync(Bytes body) {
  FieldReader in(body);
  const uint64_t version = checkVersion(in);
  Sync sync{.frame = in.upTo(kMaxCount), .pts = in.signedVarint()};
  sync.link = static_cast<uint32_t>(in.fixed(sizeof sync.link));
  if (in.upTo(true)) sync.wallClock = in.signedVarint();
  sync.codec = getCodec(in);
  sync.video = getVideo(in);
  sync.tracks.resize(in.count(kMaxTracks));
  for (Track& track : sync.tracks) {
    track = getTrack(in, version);
    sync.trackBases.push_back(in.signedVarint());
  }
  in.expectEnd();
  return sync;
}

void putTrackFields(FieldWriter& out, const TrackPacket& packet, int64_t base) {
  out.varint(packet.track);
  out.varint((packet.pts ? kHasPts : 0) | (packet.dts ? kHasDts : 0) | (packet.key ? kIsKey : 0) |
             (packet.discard ? kIsDiscarded : 0) | (packet.sideData.empty() ? 0 : kHasSideData));
  if (packet.pts) out.signedVarint(wrappingSub(*packet.pts, base));
  if (packet.dts) out.signedVarint(wrappingSub(*packet.dts, packet.pts.value_or(base)));
  out.signedVarint(packet.duration);
  if (!packet.sideData.empty()) putSideData(out, packet.sideData);
}

TrackPacket parseTrackPacket(Bytes body, std::span<const int64_t> bases) {
  FieldReader in(body);
  TrackPacket packet{.track = static_cast<uint32_t>(in.varint(kMaxTracks))};
  require(packet.track < bases.size(), "a packet belongs to no track");
  const int64_t base = bases[packet.track];
  const unsigned flags = in.upTo(2 * kHasSideData - 1);
  if ((flags & kHasPts) != 0) packet.pts = wrappingAdd(base, in.signedVarint());
  if ((flags & kHasDts) != 0) packet.dts = wrappingAdd(packet.pts.value_or(base), in.signedVarint());
  packet.duration = in.signedVarint();
  packet.key = (flags & kIsKey) != 0;
  packet.discard = (flags & kIsDiscarded) != 0;
  if ((flags & kHasSideData) != 0) packet.sideData = getSideData(in);
  const Bytes data = in.rest();
  packet.data.assign(data.begin(), data.end());
  return packet;
}

}  // namespace rdv::container
