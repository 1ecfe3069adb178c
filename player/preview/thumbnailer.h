// Makes the thumbnail for the place on the timeline that the pointer is over. It has a decoder of its own, which it
// frees when the pointer leaves. A picture may take seconds to reach, so that of its key frame comes first.
#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "player/play/wake.h"
#include "player/preview/background_worker.h"
#include "player/preview/thumbnail.h"
#include "stream/playback/frame_table.h"
#include "stream/stream_decoder.h"

namespace rdv::player {

class Thumbnailer {
 public:
  struct Result {
    std::shared_ptr<const Thumbnail> thumbnail;  // null if there is none yet, or the picture is lost
    bool exact = false;                          // Otherwise it is of an earlier picture, which stands in.

    bool operator==(const Result&) const = default;
  };

  // Borrows the source and the table. The start of the source must still be there.
  Thumbnailer(ByteSource& source, const FrameTable& frameTable, uint64_t maxMemory, WakeCallback wake);

  // Returns what there is for that time, and has the rest made. Without a time, all work stops.
  Result ask(std::optional<Nanoseconds> time, Size box);

 private:
  struct Request {
    KeyPoint key;
    int64_t picture = 0;
    Size box;

    bool operator==(const Request&) const = default;
  };

  struct Entry {
    int64_t picture = 0;
    std::shared_ptr<const Thumbnail> thumbnail;  // null if the picture cannot be decoded
  };

  bool step(const std::optional<Request>& request);
  void decodeTowards(int64_t picture, const Request& request);
  bool has(int64_t picture);
  void put(Entry entry);

  const FrameTable& frameTable_;
  uint64_t maxMemory_;
  WakeCallback wake_;
  StreamDecoder decoder_;
  bool decoding_ = false;  // The decoder has been set up since the last request was withdrawn.
  std::mutex mutex_;
  std::deque<Entry> cache_;  // the oldest first
  BackgroundWorker<Request> worker_;
};

}  // namespace rdv::player
