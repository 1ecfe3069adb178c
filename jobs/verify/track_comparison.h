#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/verify/differences.h"
#include "media/tracks/track_digest.h"

namespace rdv {

// Pairs the tracks of two copies of a recording and compares their packets, in whatever order the two come.
class TrackComparison {
 public:
  // Borrows both descriptions. `absent` has the numbers of the original's tracks that the copy is known to lack.
  TrackComparison(const Metadata& copy, const Metadata& original, CompareMode likeness,
                  const std::set<uint32_t>& absent);

  // Covers all but the packets, and also finds the tracks that only one side has.
  void compareDescriptions(Differences& found) const;

  void addCopy(const TrackPacket& packet) { add(packet, copyPairs_, likeness_ != CompareMode::kExported); }
  void addOriginal(const TrackPacket& packet) { add(packet, originalPairs_, likeness_ == CompareMode::kExported); }
  // The copy's times should be later by `offset`.
  void finish(Nanoseconds offset, Differences& found);

  // Returns the names of the tracks that both sides have.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Pair {
    uint32_t copy = 0;
    uint32_t original = 0;
    std::vector<DigestPair> digests;
  };
  using PairNumbers = std::vector<std::optional<size_t>>;  // by track

  void addPair(uint32_t copy, uint32_t original);
  void add(const TrackPacket& packet, const PairNumbers& numbers, bool stored);
  [[nodiscard]] std::string nameOf(const Pair& pair) const;

  const Metadata& copy_;
  const Metadata& original_;
  CompareMode likeness_;
  std::set<uint32_t> absent_;
  std::vector<Pair> pairs_;
  PairNumbers copyPairs_;
  PairNumbers originalPairs_;
};

}  // namespace rdv
