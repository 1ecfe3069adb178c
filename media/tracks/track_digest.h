#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/stream.h"

// Reduces a track to a hash and a list of times, so that verification (jobs/verify/track_comparison.h) can compare two
// copies in little memory, however differently their files interleave them. The content must match exactly, so it goes
// into a 128-bit MurmurHash3. Containers round timestamps, so those are kept apart and compared with a tolerance.
namespace rdv {

struct TrackSummary {
  std::array<uint8_t, 16> hash{};
  int64_t units = 0;               // the number of samples, pictures or packets that were hashed
  std::vector<Nanoseconds> times;  // the times of some units, chosen by index so that both copies list the same
};

// Accumulates the summary of one track from its packets.
class TrackDigest {
 public:
  virtual ~TrackDigest() = default;

  virtual void add(const TrackPacket& packet) = 0;
  virtual TrackSummary finish() = 0;
};

// Holds one digest for each of the two copies that are compared.
struct DigestPair {
  std::unique_ptr<TrackDigest> stored;  // for the track of an .rdv file
  std::unique_ptr<TrackDigest> other;
};

// Returns digests that cover every field of every packet.
DigestPair makeExactDigests();

// Returns digests that cover what a track plays or shows, and when: decoded samples for audio, decoded pictures for
// video, and the packets' data for any other track. The copies match if any one of the pairs agrees.
std::vector<DigestPair> makeContentDigests(const Track& stored, const Track& other);

// Returns how the copy differs, as in "is 21 ms later than in", or nothing if it matches. The copy's times are expected
// to be later than the original's by `offset`.
std::optional<std::string> describeDifference(const TrackSummary& copy, const TrackSummary& original,
                                              Nanoseconds offset);

}  // namespace rdv
