#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/verify/track_comparison.h"
#include "pipeline/read/read_ahead.h"

// Compares a copy of a recording with its original, frame by frame. The verify, encode and export jobs all check their
// files with it, by the rules of docs/verifying.md.
//
// The copy's frames are pushed in, and for each one the comparison pulls the original's next frame from a ReadAhead.
// Track packets are reduced to digests and compared at the end, so memory does not grow with the recording.
namespace rdv {

struct ComparisonRules {
  CompareMode mode = CompareMode::kIdentical;
  std::set<std::string_view> optional;  // the parts in which a difference is listed as unverified and is no error
  std::set<uint32_t> absent;            // the tracks of the original that the copy need not have
};

// Takes the frames and packets of a copy, and throws ErrorKind::kMismatch at the first difference, with the original's
// frame number where there is one. Times count from each side's first frame.
class Comparison final : public Consumer {
 public:
  // `name` is what messages call the original.
  Comparison(Input& original, std::string name, ComparisonRules rules);

  // Compares one file of the copy, which `pass` must read into the consumer that it is given. A copy can have several
  // files only if the original has no track with packets.
  void read(Input& copy, const std::function<void(Consumer&)>& pass);
  // Throws if the original has more frames or the tracks differ. Otherwise it lists in the report which parts were
  // verified and which were not.
  void finish(Report& report);

 private:
  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override { tracks_->addCopy(packet); }
  bool nextOriginal();
  void comparePixels(const Frame& frame, const Frame& original);
  void compareTimes(const Frame& frame, const Frame& original);
  PictureView packedPicture(const Frame& frame);
  // Throws for the first difference in `found_` that is not optional, and lists the others as unverified.
  void applyRules(std::optional<int64_t> frame);
  [[nodiscard]] Error mismatch(const std::string& text, std::optional<int64_t> frame) const;

  Input& original_;
  std::string name_;
  ComparisonRules rules_;
  const Metadata* copy_ = nullptr;  // valid while the copy is read
  std::optional<TrackComparison> tracks_;
  std::optional<Nanoseconds> offset_;  // how much later this file's times are than the original's
  std::optional<Nanoseconds> lastStart_;
  Nanoseconds endError_ = 0;  // how much longer the latest frame lasts in the copy
  bool hasSideData_ = false;
  Differences found_;  // the differences that have not been checked against the rules yet
  std::vector<std::string> trackNames_;
  std::vector<std::string> unverified_;
  std::optional<ReadAhead> readAhead_;
  StreamItem item_;  // the original's current frame
  int64_t nextNumber_ = 0;
  PictureFormat packedFormat_;
  std::optional<Picture> packed_;  // the copy's picture, if it had to be converted to rdv's layout
};

}  // namespace rdv
