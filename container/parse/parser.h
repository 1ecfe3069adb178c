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

// The state machine behind Reader. It turns chunks whose checksums have passed into frames and track packets, enforces
// the order of chunks in docs/format/container.md, and builds an index to compare with the stored one. It does no I/O.
namespace rdv::container {

class Parser {
 public:
  // Throws if the chunk is malformed or out of order, and then leaves the state unchanged. The chunk's bytes must stay
  // valid until take() has returned all its records.
  void accept(const Chunk& chunk);
  // Returns the next record of the last accepted chunk, or nothing if all have been taken.
  std::optional<Record> take();
  [[nodiscard]] bool hasRecord() const { return trackPacket_ || taken_ < times_.size(); }

  // Tells the parser that data was lost, and how many bytes were skipped. Frame numbers may then jump ahead once, and
  // the closing chunk's totals are not checked.
  void noteGap(uint64_t bytes);
  // Tells the parser of a seek: the sync chunk of this frame comes next.
  void restartAt(int64_t frame);
  // Returns whether this sync chunk duplicates one that was accepted before. If so, the parser drops track packets that
  // are no later than those it has returned, until it next accepts a sync or video chunk.
  bool noteIfDuplicate(const Chunk& chunk, const Sync& sync);
  // Sets the side data of a key frame that was reached by seeking, from the chunk that follows that frame.
  void restateSideData(const Chunk& chunk);

  // These give the next chunk's size limit and the seed of its checksum.
  [[nodiscard]] uint64_t pictureBytes() const { return pictureBytes_; }
  [[nodiscard]] uint32_t link() const { return link_; }

  [[nodiscard]] const Metadata& metadata() const { return metadata_; }
  [[nodiscard]] const std::optional<Sync>& sync() const { return sync_; }
  [[nodiscard]] int64_t nextFrame() const { return nextFrame_; }
  // Returns whether frames may be missing since the last video chunk.
  [[nodiscard]] bool afterGap() const { return gapBytes_.has_value(); }
  // Returns whether a delta or repeats chunk may come next.
  [[nodiscard]] bool expectsLinked() const { return expected_ == Expected::kLinked; }
  [[nodiscard]] bool hasHead() const { return hasHead_; }
  [[nodiscard]] bool readsFromStart() const { return indexing_; }
  [[nodiscard]] int64_t nextPts() const { return timeCoder_.predictedPts(); }
  // Returns the number of the frame with which the latest key frame's part started.
  [[nodiscard]] int64_t partFirstFrame() const { return partFirstFrame_; }
  // Returns whether a sync chunk with this link was accepted, but not followed by its key chunk.
  [[nodiscard]] bool isMissingKeyChunk(uint32_t link) const { return keylessLinks_.contains(link); }
  // The result lists what was left out of the source even if the closing chunk is lost.
  [[nodiscard]] Origin origin() const;
  [[nodiscard]] bool closed() const { return closed_; }
  // Returns the index of the chunks that were accepted before the first seek.
  [[nodiscard]] const Index& index() const { return index_; }

 private:
  // Says which video chunk may come next: none before another sync chunk, the key chunk, or a delta or repeats chunk.
  enum class Expected : uint8_t { kNone, kKey, kLinked };

  void acceptHead(const Chunk& chunk);
  void acceptSync(const Chunk& chunk);
  void acceptKey(const Chunk& chunk);
  void acceptLinked(const Chunk& chunk);
  void acceptTrack(const Chunk& chunk);
  void acceptClosing(const Chunk& chunk);
  void acceptAttachment(const Chunk& chunk);
  void acceptFrameSideData(const Chunk& chunk);
  void acceptWallClock(const Chunk& chunk);
  std::optional<int64_t> takeWallClock(int64_t pts);
  void acceptUnknown(const Chunk& chunk);
  void setSideData(SideData sideData);
  void checkFrameNumber(int64_t frame) const;
  void beginFrames(const Chunk& chunk, const Packet& last);
  [[nodiscard]] Packet packetAt(size_t position) const;

  Metadata metadata_;
  bool hasHead_ = false;
  std::optional<Sync> sync_;
  uint64_t syncOffset_ = 0;
  uint32_t syncChecksum_ = 0;
  int64_t partFirstFrame_ = 0;
  std::set<uint32_t> keylessLinks_;
  uint64_t pictureBytes_ = 0;
  Expected expected_ = Expected::kNone;
  bool closed_ = false;

  uint32_t link_ = 0;
  uint64_t keyBytes_ = 0;             // the size of the group's key chunk
  std::optional<uint64_t> gapBytes_;  // the bytes skipped since the last video chunk; empty if there is no gap
  TimeCoder timeCoder_;
  int64_t nextFrame_ = 0;

  bool unbroken_ = true;  // every chunk since the file's start was accepted
  bool indexing_ = true;  // there has been no seek
  uint64_t runningChecksum_ = 0;
  Index index_;
  std::vector<uint32_t> syncChecksums_;  // of the sync chunk of each key frame in `index_`

  std::vector<int64_t> latestTrackTimes_;               // for each track
  std::optional<std::vector<int64_t>> duplicateBases_;  // the track bases of a duplicate group, while it is read

  // These hold the frames of the last video chunk. The final one is `lastPacket_`, and those before it are repeats.
  std::vector<FrameTime> times_;
  std::vector<FrameTime> spareTimes_;  // parsed into first, so that a bad chunk leaves `times_` unchanged
  size_t taken_ = 0;
  uint64_t repeatDigest_ = 0;
  Packet lastPacket_;
  std::optional<TrackPacket> trackPacket_;
  FrameExtras extras_;                    // of the next frame
  std::optional<int64_t> nextWallClock_;  // of the next frame, if a chunk has stated it
  int64_t wallClockJump_ = 0;             // since the key frame
  std::vector<std::string> leftOut_;
};

}  // namespace rdv::container
