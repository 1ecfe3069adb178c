// The FrameTable of rdvplay, which any thread may call. FrameIndexer fills it, and Transport, Prefetcher and SoundTrack
// look frames up in it.
#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "stream/playback/frame_table.h"

namespace rdv::player {

class SharedFrameTable final : public FrameTable {
 public:
  using FrameTable::FrameTable;

  void lock() const override { mutex_.lock(); }
  void unlock() const override { mutex_.unlock(); }

  // Keeps a pipe, which has been read up to `offset`, within a window around the playhead. It waits until `offset` is
  // less than `bytes` beyond the next key frame to play, and forgets the groups that lie more than `bytes` behind.
  // Returns the first offset that is still needed.
  uint64_t makeRoom(uint64_t offset, uint64_t bytes, const std::stop_token& stop) {
    std::unique_lock guard(mutex_);
    playheadMoved_.wait(guard, stop, [&] { return isNearPlayhead(offset, bytes); });
    return forgetBehindPlayhead(bytes);
  }

 private:
  void onPlayheadMoved() override { playheadMoved_.notify_all(); }

  mutable std::mutex mutex_;
  std::condition_variable_any playheadMoved_;
};

}  // namespace rdv::player
