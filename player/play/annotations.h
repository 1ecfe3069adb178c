// The marks, chapters and input events of the recording that plays. FrameIndexer adds them as it meets them, and the
// window looks them up. Times count from the first frame, as in the FrameTable.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "stream/events/input_history.h"
#include "stream/playback/frame_table.h"

namespace rdv::player {

// A place that the user can jump to, which is a mark or the start of a chapter.
struct Bookmark {
  Nanoseconds time = 0;
  std::optional<int64_t> frame;  // A chapter has none.
  std::string text;              // It comes from the file, and may hold any bytes.
};

// Returns the index of the last bookmark at or before the time, or -1.
ptrdiff_t bookmarkAt(const std::vector<Bookmark>& bookmarks, Nanoseconds time);

class Annotations {
 public:
  // Borrows the table. `index` is that of a finished file. The input events may take up to `maxMemory` bytes.
  Annotations(const FrameTable& frameTable, const Metadata& metadata, const std::optional<Index>& index,
              uint64_t maxMemory);

  // These three are for the indexing thread. Frames must come in order, and only if there is no index.
  void add(const StoredFrame& frame, Rational timeBase);
  void add(const TrackPacket& packet);
  // Drops what belongs to the part of a long pipe that the table has discarded.
  void forgetDiscarded();

  // It rises with every addition.
  [[nodiscard]] uint64_t revision() const { return revision_; }
  [[nodiscard]] bool hasInput() const { return hasInput_; }
  // At the end of a recording that grows, it looks a little back, or a held button would seem to be released until the
  // next packet arrives.
  [[nodiscard]] InputOverlay inputAt(Nanoseconds time) const;
  // Returns them in the order of time. Only one thread may call this, and the list lasts until its next call.
  const std::vector<Bookmark>& bookmarks();

 private:
  const FrameTable& frameTable_;
  uint64_t maxMemory_;
  std::vector<Chapter> chapters_;
  std::atomic<uint64_t> revision_ = 0;

  mutable std::mutex mutex_;  // It guards the next three.
  std::vector<Mark> marks_;
  uint64_t marksAdded_ = 0;
  InputHistory input_;
  bool hasInput_;

  std::vector<Bookmark> bookmarks_;
  // These are `marksAdded_`, and the table's origin and start, when `bookmarks_` was made.
  std::optional<std::tuple<uint64_t, Nanoseconds, Nanoseconds>> listedFor_;
};

}  // namespace rdv::player
