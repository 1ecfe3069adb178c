#pragma once

#include <memory>
#include <optional>

#include "gpu/codecs.h"
#include "pipeline/read/input.h"
#include "platform/threads/queue.h"
#include "platform/threads/worker_thread.h"
#include "stream/change_finder.h"
#include "stream/picture_pool.h"
#include "stream/stream_encoder.h"

namespace rdv {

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
  bool next(StreamItem& item);
  // False if that would mean waiting.
  bool nextIfReady(StreamItem& item);

 private:
  // The last picture, and what keeps it alive.
  struct Held {
    PictureView picture;
    std::shared_ptr<const ForeignPicture> source;
    std::shared_ptr<const Picture> pooled;
  };

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
  void hold(const Frame& frame, const Changes& changes);
  void push(size_t bytes);

  Input& input_;
  Options options_;
  Queue<StreamItem> queue_;
  bool ended_ = false;

  // These belong to the reading thread.
  StreamItem item_;
  ChangeFinder changeFinder_;
  PicturePool pool_;
  Held held_;

  WorkerThread thread_;
};

}  // namespace rdv
