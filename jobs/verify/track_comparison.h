#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/verify/differences.h"
#include "media/tracks/track_digest.h"

// Compares the tracks of two copies of a recording, for Comparison.
namespace rdv {

// Pairs each track of the original with the first free one of the same kind in the copy. It reduces the packets of both
// to digests, so the two sides may arrive in any order.
class TrackComparison {
 public:
  // Borrows both descriptions. `absent` has the numbers of the original's tracks that the copy is known to lack.
  TrackComparison(const Metadata& copy, const Metadata& original, CompareMode mode, const std::set<uint32_t>& absent);

  // Compares the tracks except for their packets, and also finds those that only one side has.
  void compareDescriptions(Differences& found) const;

  void addCopy(const TrackPacket& packet) { add(packet, copyPairs_, mode_ != CompareMode::kExported); }
  void addOriginal(const TrackPacket& packet) { add(packet, originalPairs_, mode_ == CompareMode::kExported); }
  // Compares the digests. The copy's times should be later by `offset`.
  void finish(Nanoseconds offset, Differences& found);

  // Returns the names of the tracks that both sides have.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Pair {
    uint32_t copy = 0;
    uint32_t original = 0;
    std::vector<DigestPair> digests;
  };
  using PairNumbers = std::vector<std::optional<size_t>>;  // maps a track number to an index in `pairs_`

  void addPair(uint32_t copy, uint32_t original);
  // `stored` says that the packet comes from the side that DigestPair::stored stands for.
  void add(const TrackPacket& packet, const PairNumbers& numbers, bool stored);
  [[nodiscard]] std::string pairName(const Pair& pair) const;

  const Metadata& copy_;
  const Metadata& original_;
  CompareMode mode_;
  std::set<uint32_t> absent_;
  std::vector<Pair> pairs_;
  PairNumbers copyPairs_;
  PairNumbers originalPairs_;
};

}  // namespace rdv
