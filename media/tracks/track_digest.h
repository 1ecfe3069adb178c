#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/stream.h"

// Sums a track up in a hash and a few times, so that two copies can be compared in little memory however differently
// their files interleave them.
namespace rdv {

struct TrackSummary {
  std::array<uint8_t, 16> hash{};
  int64_t units = 0;               // samples, pictures or packets
  std::vector<Nanoseconds> times;  // of some of those, chosen by their place alone
};

class TrackDigest {
 public:
  virtual ~TrackDigest() = default;

  virtual void add(const TrackPacket& packet) = 0;
  virtual TrackSummary finish() = 0;
};

// One digest for each of the two copies that are compared.
struct DigestPair {
  std::unique_ptr<TrackDigest> stored;  // for the track of an .rdv file
  std::unique_ptr<TrackDigest> other;
};

// Covers every field of every packet.
DigestPair makeExactDigests();

// Covers what a track plays or shows, and when: the decoded samples of audio and pictures of video, and the packets of
// any other. The copies are alike if any one of the pairs agrees.
std::vector<DigestPair> makeContentDigests(const Track& stored, const Track& other);

// Returns how the copy differs, as in "is 21 ms late", if it does. Its times should be later by `offset`.
std::optional<std::string> differenceOf(const TrackSummary& copy, const TrackSummary& original, Nanoseconds offset);

}  // namespace rdv
