// Fills the FrameTable, the Annotations and the Subtitles. It reads a recording's chunks on a thread of its own,
// without decoding pictures. With the index of a finished file, it jumps to wherever the playhead is. Otherwise it
// reads in order: it follows a file that grows, and it is the only reader of a pipe, which it copies into the
// SpooledSource. Playback owns it.
#pragma once

#include <cstdint>
#include <optional>

#include "container/reader.h"
#include "platform/threads/worker_thread.h"
#include "player/play/annotations.h"
#include "player/play/clock.h"
#include "player/play/shared_frame_table.h"
#include "player/play/spooled_source.h"
#include "player/play/subtitles.h"
#include "player/play/wake.h"

namespace rdv::player {

// How much of a pipe is kept ahead of the frame on screen, and how much behind it.
inline constexpr uint64_t kPipeWindowBytes = uint64_t{512} << 20;

class FrameIndexer {
 public:
  // Waits until the first video description has arrived. After that, other readers can open the source.
  FrameIndexer(SpooledSource& spool, uint64_t maxMemory, uint64_t pipeWindowBytes = kPipeWindowBytes);

  [[nodiscard]] FrameTable& frameTable() { return frameTable_; }
  [[nodiscard]] Annotations& annotations() { return annotations_; }
  [[nodiscard]] Subtitles& subtitles() { return subtitles_; }
  // The reader may be used only before `start`, as it belongs to the thread afterwards.
  [[nodiscard]] const Reader& reader() const { return reader_; }

  void start(WakeCallback wake);
  void stop() { worker_.stop(); }
  void rethrow() { worker_.rethrow(); }

 private:
  // Wraps the source so that reads wait for missing bytes, but only while the reader is being opened.
  class WaitingSource final : public ByteSource {
   public:
    explicit WaitingSource(SpooledSource& spool) : spool_(spool) {}
    size_t read(uint64_t offset, std::span<uint8_t> into) override;
    [[nodiscard]] std::optional<uint64_t> size() const override { return spool_.size(); }
    void stopWaiting() { waits_ = false; }

   private:
    SpooledSource& spool_;
    bool waits_ = true;
  };

  std::optional<Index> finishOpening();
  void scanByIndex(const std::stop_token& stop);
  void scanInOrder(const std::stop_token& stop);
  std::optional<StoredFrame> nextFrame(const std::stop_token& stop);
  bool awaitMore(const std::stop_token& stop);
  void forwardLosses();
  void notify(bool force);

  SpooledSource& spool_;
  uint64_t pipeWindowBytes_;
  WaitingSource source_;
  Reader reader_;
  std::optional<Index> index_;
  SharedFrameTable frameTable_;
  Annotations annotations_;
  Subtitles subtitles_;
  WakeCallback wake_;
  size_t lossesForwarded_ = 0;     // how many of the reader's losses the table has
  TimePoint notifiedAt_;           // when `wake_` was last called
  Extent notifiedExtent_;          // the table's extent at that time
  uint64_t notifiedRevision_ = 0;  // the revision of the annotations at that time
  WorkerThread worker_;
};

}  // namespace rdv::player
