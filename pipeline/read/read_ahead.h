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

// Overlaps reading with the next stage, and turns the frames that an Input pushes into items that the caller pulls. The
// encoder, the export and the comparison of two recordings read through it.
namespace rdv {

// Reads an input on a thread of its own, into a bounded queue. An item keeps its picture alive. That is FFmpeg's own
// buffer where possible, and otherwise a copy in a pool. An unchanged frame shares the picture of the one before.
class ReadAhead : private Consumer {
 public:
  struct Options {
    // If this is set, every picture is copied into memory that is pinned for that device.
    CudaIndex pinFor;
    // The input delivers its pictures in that device's memory, and they are copied within it instead.
    bool onDevice = false;
    // Verification clears this, so that it does not rely on the change detection whose results it checks.
    bool findsChanges = true;
  };

  ReadAhead(Input& input, Options options);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead() override;

  // Waits for an item. At the end it throws the input's error if there was one, and otherwise returns false.
  bool next(StreamItem& item);
  // Returns false instead of waiting.
  bool nextIfReady(StreamItem& item);

 private:
  // Holds the latest picture and whatever keeps it alive.
  struct Held {
    PictureView picture;
    std::shared_ptr<const ForeignPicture> source;
    std::shared_ptr<const Picture> pooled;
  };

  void take(const Frame& frame) override;
  void take(const TrackPacket& packet) override;
  void hold(const Frame& frame, const Changes& changes);
  std::shared_ptr<const Picture> copyOnDevice(const Frame& frame);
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
