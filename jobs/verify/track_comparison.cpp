#include "jobs/verify/track_comparison.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/track/track_info.h"

namespace rdv {
namespace {

// An export stores a track of a kind that it does not support as data, so a data track pairs by its codec.
bool canPair(const Track& a, const Track& b) {
  if (a.kind == TrackKind::kData || b.kind == TrackKind::kData)
    return a.codec == b.codec && isTimecode(a) == isTimecode(b);
  return a.kind == b.kind;
}

// Returns whether this is a timecode track that says no more than its tag. That tag is compared with the video's.
bool isStatedByTag(const Track& track) { return isTimecode(track) && findValue(track.tags, "timecode") != nullptr; }

}  // namespace

TrackComparison::TrackComparison(const Metadata& copy, const Metadata& original, CompareMode mode,
                                 const std::set<uint32_t>& absent)
    : copy_(copy),
      original_(original),
      mode_(mode),
      absent_(absent),
      copyPairs_(copy.tracks.size()),
      originalPairs_(original.tracks.size()) {
  for (uint32_t wanted = 0; wanted < original.tracks.size(); ++wanted) {
    for (uint32_t own = 0; own < copy.tracks.size() && !originalPairs_[wanted] && !absent.contains(wanted); ++own) {
      if (!copyPairs_[own] && canPair(copy.tracks[own], original.tracks[wanted])) addPair(own, wanted);
    }
  }
}

void TrackComparison::addPair(uint32_t copy, uint32_t original) {
  copyPairs_[copy] = originalPairs_[original] = pairs_.size();
  Pair& pair = pairs_.emplace_back(Pair{copy, original});
  const Track& own = copy_.tracks[copy];
  const Track& wanted = original_.tracks[original];
  if (mode_ == CompareMode::kIdentical) {
    pair.digests.push_back(makeExactDigests());
  } else if (own.kind != TrackKind::kAttachment && !(mode_ == CompareMode::kExported && isStatedByTag(own))) {
    pair.digests = mode_ == CompareMode::kExported ? makeContentDigests(wanted, own) : makeContentDigests(own, wanted);
  }
}

std::string TrackComparison::pairName(const Pair& pair) const {
  return mode_ == CompareMode::kExported ? trackName(original_.tracks[pair.original], pair.original)
                                         : trackName(copy_.tracks[pair.copy], pair.copy);
}

void TrackComparison::compareDescriptions(Differences& found) const {
  for (uint32_t number = 0; number < originalPairs_.size(); ++number) {
    const Track& track = original_.tracks[number];
    if (originalPairs_[number] || absent_.contains(number) || isStatedByTag(track)) continue;
    found.push_back({part::kTracks, fmt::format("lacks {} of", trackName(track, number))});
  }
  for (uint32_t number = 0; number < copyPairs_.size(); ++number) {
    const Track& track = copy_.tracks[number];
    if (copyPairs_[number] || isStatedByTag(track)) continue;
    found.push_back({part::kTracks, fmt::format("has {}, which is not in", trackName(track, number))});
  }
  for (const Pair& pair : pairs_) {
    compareTracks(copy_.tracks[pair.copy], original_.tracks[pair.original], mode_, pairName(pair), found);
  }
}

void TrackComparison::add(const TrackPacket& packet, const PairNumbers& numbers, bool stored) {
  const std::optional<size_t> number = numbers.at(packet.track);
  if (!number) return;
  for (const DigestPair& digests : pairs_[*number].digests) (stored ? digests.stored : digests.other)->add(packet);
}

void TrackComparison::finish(Nanoseconds offset, Differences& found) {
  for (const Pair& pair : pairs_) {
    std::optional<std::string> difference;
    // The tracks match if any one pair of digests does.
    for (const DigestPair& digests : pair.digests) {
      const TrackSummary stored = digests.stored->finish();
      const TrackSummary other = digests.other->finish();
      difference = mode_ == CompareMode::kExported ? describeDifference(other, stored, offset)
                                                   : describeDifference(stored, other, offset);
      if (!difference) break;
    }
    if (difference) found.push_back({part::kTracks, fmt::format("{} {}", pairName(pair), *difference)});
  }
}

std::vector<std::string> TrackComparison::names() const {
  std::vector<std::string> names(pairs_.size());
  std::ranges::transform(pairs_, names.begin(), [this](const Pair& pair) { return pairName(pair); });
  return names;
}

}  // namespace rdv
