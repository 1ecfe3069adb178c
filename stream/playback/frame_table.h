// A player's table of frames: their times, their key frames, and which of them are lost. It is filled while the
// recording plays. rdvplay and the browser's player both look frames up in it.
//
// A player tells frames from pictures. A repeat is a frame without a picture of its own, and a picture is identified
// by the number of the frame that first had it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "container/reader.h"

namespace rdv {

// A frame that can be shown.
struct FramePosition {
  int64_t frame = 0;
  int64_t picture = 0;
  Nanoseconds start = 0;
  Nanoseconds until = 0;  // Nothing else needs to be shown before this time.
  // If the frame that was asked for is lost, this is the first frame of that loss, and `frame` is a substitute.
  std::optional<int64_t> lostFrom;
};

// A frame that is not a repeat.
struct Change {
  int64_t frame = 0;
  Nanoseconds start = 0;
  uint32_t bytes = 0;  // of its packet
  bool key = false;
  uint8_t matchDistance = 0;  // 1 or 2 if the change that many places back has the same pixels; otherwise 0
};

// A loss, and the time at which it begins.
struct Gap {
  Loss loss;
  Nanoseconds start = 0;
};

struct Stretch {
  Nanoseconds start = 0;
  Nanoseconds end = 0;
};

// How much of the recording is known so far.
struct Extent {
  Nanoseconds start = 0;  // above 0 once the start of a long pipe has been discarded
  Nanoseconds end = 0;
  Nanoseconds lastStart = 0;  // of the latest frame that has been read
  int64_t frames = 0;
  bool ended = false;       // No more frames are expected.
  bool unfinished = false;  // It has ended without a closing chunk.
  uint64_t revision = 0;    // Rises with every addition to the table.

  bool operator==(const Extent&) const = default;
};

// Without an index the table fills in order. With one, all key frames are known from the start, and the groups near the
// playhead are read first. Times count from the first frame and never decrease.
class FrameTable {
 public:
  // `index` is that of a finished file. The table may take up to `maxMemory` bytes.
  FrameTable(const std::optional<Index>& index, uint64_t maxMemory);
  FrameTable(const FrameTable&) = delete;
  FrameTable& operator=(const FrameTable&) = delete;
  virtual ~FrameTable() = default;

  // Every other public function holds this lock. A table that several threads use overrides the two.
  virtual void lock() const {}
  virtual void unlock() const {}

  // Both return the nearest frame that is known and undamaged. For a lost frame that is the one after the loss, or with
  // `backwards` the one before it. With an index, they return nothing until that part of the file has been read.
  [[nodiscard]] std::optional<FramePosition> atTime(Nanoseconds time) const;
  [[nodiscard]] std::optional<FramePosition> atFrame(int64_t frame, bool backwards = false) const;
  // Returns up to `count` pictures after this one, or before it if `count` is negative. The nearest comes first.
  [[nodiscard]] std::vector<int64_t> picturesFrom(int64_t picture, int count) const;
  // Returns the key frame from which to decode the picture, or nothing if the picture is lost or not known.
  [[nodiscard]] std::optional<KeyPoint> keyForPicture(int64_t picture) const;
  [[nodiscard]] std::optional<KeyPoint> keyForTime(Nanoseconds time) const;
  [[nodiscard]] Extent extent() const;
  // Returns whether the whole recording has been read and no frame of it is undamaged.
  [[nodiscard]] bool allLost() const;
  // Returns whether frames before the first known one are lost. Without an index, times then count from that one.
  [[nodiscard]] bool startIsLost() const;
  // Returns the first frame's time on the time line of the file, which the audio tracks share.
  [[nodiscard]] Nanoseconds origin() const;
  // Returns the gaps whose first frame is greater than `after` and at most `last`.
  [[nodiscard]] std::vector<Gap> gapsIn(int64_t after, int64_t last) const;
  [[nodiscard]] std::vector<Change> changes() const;
  // Returns the stretches of time whose frames are still to be read, in order. There are none without an index.
  [[nodiscard]] std::vector<Stretch> unreadStretches() const;

  // Both tell where playing is or is about to be, so that this part is read first and is not discarded.
  void setPlayheadTime(Nanoseconds time);
  void setPlayheadFrame(int64_t frame);
  // Records that a frame has failed to decode. It is lost with all that follow, up to the next key frame.
  void markUndecodable(int64_t frame, const std::string& cause);

  // The rest is for the reader. Adding a frame throws ErrorKind::kFailed if the table outgrows its memory.
  void add(const StoredFrame& frame, Rational timeBase);
  void add(const Loss& loss);
  // Extends the recording to the end of this packet, so that the last picture stays for as long as there is sound.
  void addSound(const TrackPacket& packet, Rational timeBase);
  void setEnded(bool ended, bool unfinished);
  // With an index: marks the groups from key frame `from` up to frame `end` as read, and returns the key frame at which
  // to read on, or nothing once all are read.
  std::optional<KeyPoint> nextToRead(int64_t from, int64_t end);

 protected:
  // These three keep a pipe within a window around the playhead. They are called with the lock held.
  //
  // Returns whether `offset` is less than `bytes` beyond the next key frame to play.
  [[nodiscard]] bool isNearPlayhead(uint64_t offset, uint64_t bytes) const;
  // Forgets the groups that lie more than `bytes` behind the playhead. Returns the first offset that is still needed.
  uint64_t forgetBehindPlayhead(uint64_t bytes);
  // Is called when the playhead has moved to another group.
  virtual void onPlayheadMoved() {}

 private:
  // A group of pictures: a key frame and the frames that depend on it.
  struct Group {
    KeyPoint key;
    Nanoseconds start = 0;
    Nanoseconds end = 0;
    std::vector<Nanoseconds> starts;  // the time of each frame that is known and undamaged
    std::vector<Change> changes;
    bool unread = false;     // Some or all of its frames are still to be read; only with an index.
    bool truncated = false;  // A frame has failed to decode, and the group ends before it.

    [[nodiscard]] int64_t endFrame() const { return key.frame + std::ssize(starts); }
    [[nodiscard]] Nanoseconds lastStart() const { return starts.empty() ? start : starts.back(); }
  };

  [[nodiscard]] size_t groupAtTime(Nanoseconds time) const;
  [[nodiscard]] size_t groupOfFrame(int64_t frame) const;
  [[nodiscard]] bool hasLossAfter(size_t group) const;
  [[nodiscard]] FramePosition positionIn(size_t group, int64_t frame) const;
  [[nodiscard]] std::optional<FramePosition> firstAfterLoss(size_t group) const;
  [[nodiscard]] std::optional<FramePosition> lastUpTo(size_t group) const;
  void setPlayhead(size_t group);
  void addGap(const Loss& loss);

  bool indexed_;
  uint64_t maxMemory_;
  uint64_t memory_ = 0;
  std::deque<Group> groups_;
  size_t unreadGroups_ = 0;
  std::map<int64_t, Gap> gaps_;  // by first frame
  Extent extent_;
  std::optional<Nanoseconds> origin_;
  Nanoseconds soundEnd_ = 0;
  int64_t playheadKey_ = 0;            // the key frame of the group that holds the playhead
  std::array<uint64_t, 2> digests_{};  // of the last two changes, the latest first
};

}  // namespace rdv
