#pragma once

#include <cstdint>
#include <optional>

#include "container/reader.h"
#include "platform/threads/worker_thread.h"
#include "player/play/frame_table.h"
#include "player/play/spooled_source.h"
#include "player/play/wake.h"

namespace rdv::player {

// How much of a pipe is kept ahead of the frame on screen, and how much behind it.
inline constexpr uint64_t kPipeWindowBytes = uint64_t{512} << 20;

// Reads a recording's chunks on a thread of its own and lists its frames. It follows a file that grows, and is the one
// reader of a pipe.
class FrameIndexer {
 public:
  // Waits for the first description, after which other readers can open the reel.
  FrameIndexer(SpooledSource& spool, uint64_t maxMemory, uint64_t pipeWindowBytes = kPipeWindowBytes);

  [[nodiscard]] FrameTable& frameTable() { return frameTable_; }
  // Only before `start`.
  [[nodiscard]] const Reader& reader() const { return reader_; }

  void start(Wake wake);
  void stop() { worker_.stop(); }
  void rethrow() { worker_.rethrow(); }

 private:
  // The reel, whose reads wait until the reader is open.
  class Opening final : public ByteSource {
   public:
    explicit Opening(SpooledSource& spool) : spool_(spool) {}
    size_t read(uint64_t offset, std::span<uint8_t> into) override;
    [[nodiscard]] std::optional<uint64_t> size() const override { return spool_.size(); }
    void end() { waits_ = false; }

   private:
    SpooledSource& spool_;
    bool waits_ = true;
  };

  std::optional<Index> finishOpening();
  void scanByIndex(const std::stop_token& stop);
  void scanInOrder(const std::stop_token& stop);
  std::optional<StoredFrame> nextFrame(const std::stop_token& stop);
  bool awaitMore(const std::stop_token& stop);
  void passLossesOn();
  void tell(bool now);

  SpooledSource& spool_;
  uint64_t pipeWindowBytes_;
  Opening source_;
  Reader reader_;
  std::optional<Index> index_;
  FrameTable frameTable_;
  Wake wake_;
  size_t lossesPassed_ = 0;
  Moment told_;
  Extent toldOf_;
  WorkerThread worker_;
};

}  // namespace rdv::player
