// Helpers for the player's tests: they make recordings in memory, and run the player's threads on them.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

#include "player/play/frame_indexer.h"
#include "player/play/prefetcher.h"
#include "player/play/transport.h"
#include "tests/support/coding.h"

namespace rdv::test {

using FileBytes = std::vector<uint8_t>;

// Encodes the clip with a key frame every `keyInterval` frames.
Packets encodeClip(const Clip& clip, CodecId codec, size_t keyInterval);
// Returns a finished file with these packets, at 10 frames a second.
FileBytes makeFile(const PictureFormat& format, CodecId codec, const Packets& packets);
// Returns a file in memory with these bytes.
Descriptor makeMemoryFile(const FileBytes& bytes);

Picture assemblePicture(const player::CachedPicture& cached);

// A paused player with its indexing and decoding threads, but without sound or drawing.
class PlayerHarness {
 public:
  explicit PlayerHarness(Descriptor input, CudaIndex device = {}, const RuntimeOptions& options = {},
                         uint64_t pipeWindowBytes = player::kPipeWindowBytes);
  PlayerHarness(const PlayerHarness&) = delete;
  PlayerHarness& operator=(const PlayerHarness&) = delete;
  ~PlayerHarness() { indexer.stop(); }

  // Updates the transport whenever a thread has news, until the condition holds. Fails the test if the news ends first.
  void waitUntil(const std::function<bool()>& condition);
  // Waits for the pending seeks and steps, and returns the frame that then shows.
  int64_t settle();

 private:
  std::mutex mutex_;
  std::condition_variable waking_;
  bool woken_ = false;

 public:
  player::SpooledSource spool;
  player::FrameIndexer indexer;
  player::PictureCache cache;
  player::Transport transport;
  player::Prefetcher prefetcher;
};

}  // namespace rdv::test
