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

// At 10 frames a second, with a key frame that often.
Packets packetsOf(const Clip& clip, CodecId codec, size_t keyInterval);
FileBytes fileOf(const PictureFormat& format, CodecId codec, const Packets& packets);
Descriptor descriptorOf(const FileBytes& bytes);

Picture pictureOf(const player::CachedPicture& shot);

// The threads of a paused player, without sound or drawing.
class Deck {
 public:
  explicit Deck(Descriptor input, CudaIndex device = {}, const RuntimeOptions& resources = {},
                uint64_t pipeWindowBytes = player::kPipeWindowBytes);
  Deck(const Deck&) = delete;
  Deck& operator=(const Deck&) = delete;
  ~Deck() { scanner.stop(); }

  // Updates the transport whenever a thread has news, and fails the test if that never makes it true.
  void until(const std::function<bool()>& condition);
  // Returns the frame that then shows.
  int64_t settle();

 private:
  std::mutex mutex_;
  std::condition_variable waking_;
  bool woken_ = false;

 public:
  player::SpooledSource spool;
  player::FrameIndexer scanner;
  player::PictureCache cache;
  player::Transport transport;
  player::Prefetcher prefetcher;
};

}  // namespace rdv::test
