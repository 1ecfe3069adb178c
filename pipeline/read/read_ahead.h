#pragma once

#include <future>
#include <memory>
#include <optional>

#include "pipeline/codecs.h"
#include "pipeline/picture_pool.h"
#include "pipeline/read/input.h"
#include "platform/threads/queue.h"

namespace rdv {

// A frame whose picture lasts as long as the item does, or a track's packet.
struct Item {
  Frame frame;
  std::shared_ptr<const Picture> pooled;
  Changes changes;  // since the feed's frame before
  std::optional<TrackPacket> track;
  Memory memory = Memory::kHost;  // of the picture
  bool key = false;               // make this a key frame

  [[nodiscard]] bool unchanged() const { return changes && changes->empty(); }
  [[nodiscard]] bool needsCodec() const { return !track && (key || !unchanged()); }
};

// Reads an input ahead on a thread of its own. Pictures are passed on without a copy where that is possible, and are
// otherwise packed into a pool. A frame without a change shares the picture of the one before.
class ReadAhead : private Consumer {
 public:
  struct Options {
    CudaIndex pinFor;          // every picture lies in pinned memory, for this device
    bool findsChanges = true;  // a check takes a source's frames whole, so as not to rest on what it checks
  };

  ReadAhead(Input& input, Options options);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead() override;

  // Waits for an item. At the end it throws the input's error if there was one, and otherwise returns false.
  bool next(Item& item);
  // False if that would mean waiting.
  bool nextIfReady(Item& item);

 private:
  // The last picture, and what keeps it alive.
  struct Held {
    PictureView picture;
    std::optional<SourceFrame> source;
    std::shared_ptr<const Picture> pooled;
  };

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
  void hold(const Frame& frame, const Changes& changes);
  void push(size_t bytes);

  Input& input_;
  Options options_;
  Queue<Item> queue_;

  // These belong to the reading thread.
  Item item_;
  ChangeFinder changeFinder_;
  PicturePool pool_;
  Held held_;

  std::future<void> reading_;  // last, so that it ends before the rest goes
};

}  // namespace rdv
