#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/verify/track_comparison.h"
#include "pipeline/read/read_ahead.h"

namespace rdv {

struct ComparisonRules {
  CompareMode likeness = CompareMode::kIdentical;
  std::set<std::string_view> optional;  // the parts in which a difference is only listed
  std::set<uint32_t> absent;            // the tracks of the original that the copy need not have
};

// Takes the frames and packets of a copy, and throws ErrorKind::kMismatch at the first difference, with the original's
// frame number where there is one. Times count from each side's first frame. Its memory does not grow with the
// recording.
class Comparison final : public Consumer {
 public:
  // `name` is what messages call the original.
  Comparison(Input& original, std::string name, ComparisonRules rules);

  // Reads one file of the copy. A copy can have several only if the original has no track with packets.
  void read(Input& copy, const std::function<void(Consumer&)>& pass);
  // Throws if the original has more. Otherwise it names in the report what was and was not found alike.
  void finish(Report& report);

 private:
  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override { tracks_->addCopy(packet); }
  bool nextOriginal();
  void comparePixels(const Frame& frame, const Frame& original);
  void compareTimes(const Frame& frame, const Frame& original);
  PictureView pixelsOf(const Frame& frame);
  void judge(std::optional<int64_t> frame);
  [[nodiscard]] Error mismatch(const std::string& text, std::optional<int64_t> frame) const;

  Input& original_;
  std::string name_;
  ComparisonRules rules_;
  const Metadata* copy_ = nullptr;  // while it is read
  std::optional<TrackComparison> tracks_;
  std::optional<Nanoseconds> offset_;  // by which this file's times are later than the original's
  std::optional<Nanoseconds> lastStart_;
  Nanoseconds endError_ = 0;  // of the last frame
  bool hasSideData_ = false;
  Differences found_;  // and not yet judged
  std::vector<std::string> trackNames_;
  std::vector<std::string> unverified_;
  std::optional<ReadAhead> feed_;
  StreamItem item_;
  int64_t nextNumber_ = 0;
  PictureFormat packedFormat_;
  std::optional<Picture> packed_;
};

}  // namespace rdv
