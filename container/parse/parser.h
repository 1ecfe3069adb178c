#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "container/format/bodies.h"
#include "container/format/chunk.h"
#include "container/format/times.h"
#include "container/index.h"
#include "container/reader.h"

namespace rdv::container {

// Turns checked chunks into records, and holds the rules on their order.
class Parser {
 public:
  // Throws for a chunk that is badly formed or may not come here, and then changes nothing. The chunk's bytes must
  // last until take() has given all its records.
  void accept(const Chunk& chunk);
  std::optional<Record> take();
  [[nodiscard]] bool hasRecord() const { return trackPacket_ || taken_ < times_.size(); }

  // Says that bytes were skipped. Frame numbers may then jump ahead once, and totals go unchecked.
  void noteGap(uint64_t bytes);
  // Says that the sync chunk of this frame comes next.
  void restartAt(int64_t frame);
  // Returns whether this sync chunk was accepted before. If so, the track packets that follow are given only from where
  // they are new, until the next video chunk is accepted.
  bool noteIfRepeated(const Chunk& chunk, const Sync& sync);
  // Gives the side data of a key frame that was reached by seeking, from the chunk that follows that frame.
  void restateSideData(const Chunk& chunk);

  // What the next chunk is checked against.
  [[nodiscard]] uint64_t pictureBytes() const { return pictureBytes_; }
  [[nodiscard]] uint32_t link() const { return link_; }

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const std::optional<Sync>& sync() const { return sync_; }
  [[nodiscard]] int64_t nextFrame() const { return nextFrame_; }
  // Whether frames may be missing since the last video chunk.
  [[nodiscard]] bool afterGap() const { return gapBytes_.has_value(); }
  [[nodiscard]] bool expectsLinked() const { return expected_ == Expected::kLinked; }
  [[nodiscard]] bool hasHead() const { return hasHead_; }
  [[nodiscard]] bool readsFromStart() const { return indexing_; }
  [[nodiscard]] int64_t nextPts() const { return timeCoder_.predictedPts(); }
  // Returns the number of the frame with which the latest key frame's part started.
  [[nodiscard]] int64_t partFirstFrame() const { return partFirstFrame_; }
  // Returns whether a sync chunk with this link was accepted, but not followed by its key chunk.
  [[nodiscard]] bool missesKeyOf(uint32_t link) const { return keylessLinks_.contains(link); }
  // Has the list of what was left out even if the closing chunk is lost.
  [[nodiscard]] Origin origin() const;
  [[nodiscard]] bool closed() const { return closed_; }
  // Of the chunks accepted before the first restart.
  [[nodiscard]] const Index& index() const { return index_; }

 private:
  // Which video chunk may come next, other than a sync.
  enum class Expected : uint8_t { kNone, kKey, kLinked };

  void acceptHead(const Chunk& chunk);
  void acceptSync(const Chunk& chunk);
  void acceptKey(const Chunk& chunk);
  void acceptLinked(const Chunk& chunk);
  void acceptTrack(const Chunk& chunk);
  void acceptClosing(const Chunk& chunk);
  void acceptAttachment(const Chunk& chunk);
  void acceptFrameSideData(const Chunk& chunk);
  void acceptUnknown(const Chunk& chunk);
  void setSideData(SideData sideData);
  void checkFrameNumber(int64_t frame) const;
  void beginFrames(const Chunk& chunk, const Packet& last);
  [[nodiscard]] Packet packetAt(size_t position) const;

  Metadata metadata_;
  bool hasHead_ = false;
  std::optional<Sync> sync_;
  uint64_t syncOffset_ = 0;
  uint32_t syncCheck_ = 0;
  int64_t partFirstFrame_ = 0;
  std::set<uint32_t> keylessLinks_;
  uint64_t pictureBytes_ = 0;
  Expected expected_ = Expected::kNone;
  bool closed_ = false;

  uint32_t link_ = 0;
  uint64_t keyBytes_ = 0;
  std::optional<uint64_t> gapBytes_;
  TimeCoder timeCoder_;
  int64_t nextFrame_ = 0;

  bool unbroken_ = true;  // every chunk since the file's start was accepted
  bool indexing_ = true;
  uint64_t running_ = 0;
  Index index_;
  std::vector<uint32_t> syncChecks_;  // of the keys in `index_`

  std::vector<int64_t> latestTrackTimes_;              // by track
  std::optional<std::vector<int64_t>> repeatedBases_;  // while a group passes for the second time

  // The frames of the last video chunk: repeats, and then `last_`.
  std::vector<FrameTime> times_;
  std::vector<FrameTime> spareTimes_;
  size_t taken_ = 0;
  uint64_t repeatDigest_ = 0;
  Packet last_;
  std::optional<TrackPacket> trackPacket_;
  FrameExtras extras_;  // of the next frame
  std::vector<std::string> leftOut_;
};

}  // namespace rdv::container
