// Fills a FrameTable on demand. The file may be large and far away, so each question reads only as far as its answer.
#pragma once

#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "stream/playback/frame_table.h"

namespace rdv::web {

class FrameLister {
 public:
  explicit FrameLister(ByteSource& source);

  [[nodiscard]] const Metadata& metadata() const { return reader_.metadata(); }
  [[nodiscard]] bool hasIndex() const { return index_.has_value(); }
  [[nodiscard]] bool sourceWasDamaged() const { return index_ && index_->origin.damaged; }
  [[nodiscard]] FrameTable& table() { return table_; }

  // These answer as those of FrameTable do, and return nothing only if no frame is whole.
  std::optional<FramePosition> atTime(Nanoseconds time);
  std::optional<FramePosition> atFrame(int64_t frame, bool backwards);
  // Returns the first picture after this one that still shows at `notBefore` or later, or nothing if there is none.
  std::optional<FramePosition> pictureAfter(int64_t picture, Nanoseconds notBefore);

  // Reads a little more, near the place of the last question first. Returns false once all is listed.
  bool listMore();

  // Returns the marks that have been found since the last call. A finished file lists all of its marks at once. Those
  // of any other file come as its frames are read.
  std::vector<Mark> takeNewMarks() { return std::exchange(newMarks_, {}); }

 private:
  template <class Question>
  std::optional<FramePosition> listUntilAnswered(const Question& question);
  void turnToPlayhead();
  void listFrame();
  void listMarks(const StoredFrame& frame);
  std::optional<StoredFrame> nextFrame();

  Reader reader_;
  std::optional<Index> index_;
  FrameTable table_;
  int64_t group_ = 0;  // the number of the key frame whose group is being read
  size_t lossesListed_ = 0;
  bool done_ = false;
  std::vector<Mark> newMarks_;
  std::set<int64_t> markedFrames_;  // A group may be read twice, and its marks count once.
  size_t markCount_ = 0;
};

}  // namespace rdv::web
