#pragma once

#include <array>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "container/reader.h"
#include "player/play/clock.h"

namespace rdv::player {

// A frame that can be shown. Its picture goes by the number of the frame that first had it.
struct FramePosition {
  int64_t frame = 0;
  int64_t picture = 0;
  Nanoseconds start = 0;
  Nanoseconds until = 0;            // nothing else needs showing before this time
  std::optional<int64_t> lostFrom;  // the frame that was asked for is lost, with all from this one on
};

// A frame with a packet.
struct Change {
  int64_t frame = 0;
  Nanoseconds start = 0;
  uint32_t bytes = 0;
  bool key = false;
  uint8_t sameAs = 0;  // 1 or 2 if it has the pixels of that many changes before
};

struct Gap {
  Loss loss;
  Nanoseconds start = 0;
};

struct Extent {
  Nanoseconds start = 0;  // above 0 once the start of a long pipe has been let go
  Nanoseconds end = 0;
  Nanoseconds lastStart = 0;  // of the latest frame that has been read
  int64_t frames = 0;
  bool ended = false;       // no more is expected
  bool unfinished = false;  // and the file has no closing chunk
  uint64_t revision = 0;    // rises with every addition

  bool operator==(const Extent&) const = default;
};

// What is known of a recording's frames without decoding them. It fills while the recording plays: in order, or with
// an index wherever playing has got to. Times count from the first frame and never fall. Safe on any thread.
class FrameTable {
 public:
  // The index is that of a finished file. The tables may take `maxMemory` bytes.
  FrameTable(const std::optional<Index>& index, uint64_t maxMemory);

  // These give the nearest frame that is known and whole. With an index, they give nothing until that part is read.
  [[nodiscard]] std::optional<FramePosition> atTime(Nanoseconds time) const;
  [[nodiscard]] std::optional<FramePosition> atFrame(int64_t frame, bool backwards = false) const;
  // Up to that many pictures after this one, or before it for a negative count; the nearest comes first.
  [[nodiscard]] std::vector<int64_t> picturesFrom(int64_t picture, int count) const;
  // Nothing if the picture is lost or not known.
  [[nodiscard]] std::optional<KeyPoint> keyOf(int64_t picture) const;
  [[nodiscard]] std::optional<KeyPoint> keyAt(Nanoseconds time) const;
  [[nodiscard]] Extent extent() const;
  // Whether all is read and no frame is whole.
  [[nodiscard]] bool allLost() const;
  // Whether frames before the first known one are lost. Without an index, times then count from that one.
  [[nodiscard]] bool startIsLost() const;
  // The first frame's time, as the tracks count it.
  [[nodiscard]] Nanoseconds origin() const;
  // Those that start after one frame and no later than another.
  [[nodiscard]] std::vector<Gap> gapsIn(int64_t after, int64_t last) const;
  [[nodiscard]] std::vector<Change> changes() const;

  // Where playing is or wants to be, so that this part is read first and kept.
  void aimAtTime(Nanoseconds time);
  void aimAtFrame(int64_t frame);
  // A frame has failed to decode, so those after it are lost as far as the next key frame.
  void lose(int64_t frame, const std::string& cause);

  // Throws ErrorKind::kFailed when the tables grow too large.
  void add(const StoredFrame& frame, Rational timeBase);
  void add(const Loss& loss);
  // The last picture stays for as long as there is sound.
  void addSound(const TrackPacket& packet, Rational timeBase);
  void setEnded(bool ended, bool unfinished);
  // With an index: notes that the file is read from one key frame up to a later frame, and says where to go on.
  std::optional<KeyPoint> nextToRead(int64_t from, int64_t end);
  // For a pipe that is read as far as `offset`: waits until that is less than `bytes` beyond the next key frame to
  // play, forgets what lies more than `bytes` behind, and returns the first offset that is still needed.
  uint64_t makeRoom(uint64_t offset, uint64_t bytes, const std::stop_token& stop);

 private:
  // A key frame and the frames that need it.
  struct Group {
    KeyPoint key;
    Nanoseconds start = 0;
    Nanoseconds end = 0;
    std::vector<Nanoseconds> starts;
    std::vector<Change> changes;
    bool unread = false;  // wholly or in part; only with an index
    bool cut = false;     // by a frame that failed to decode

    [[nodiscard]] int64_t endFrame() const { return key.frame + std::ssize(starts); }
    [[nodiscard]] Nanoseconds lastStart() const { return starts.empty() ? start : starts.back(); }
  };

  [[nodiscard]] size_t groupAtTime(Nanoseconds time) const;
  [[nodiscard]] size_t groupOfFrame(int64_t frame) const;
  [[nodiscard]] bool lostAfter(size_t group) const;
  [[nodiscard]] FramePosition spotIn(size_t group, int64_t frame) const;
  [[nodiscard]] std::optional<FramePosition> pastLoss(size_t group) const;
  [[nodiscard]] std::optional<FramePosition> lastUpTo(size_t group) const;
  void aimAt(size_t group);
  void addGap(const Loss& loss);

  mutable std::mutex mutex_;
  std::condition_variable_any aimed_;
  bool indexed_;
  uint64_t maxMemory_;
  uint64_t memory_ = 0;
  std::deque<Group> groups_;
  size_t unreadGroups_ = 0;
  std::map<int64_t, Gap> gaps_;  // by first frame
  Extent extent_;
  std::optional<Nanoseconds> origin_;
  Nanoseconds soundEnd_ = 0;
  int64_t aim_ = 0;                    // a key frame
  std::array<uint64_t, 2> digests_{};  // of the last changes added
};

}  // namespace rdv::player
