#pragma once

#include <memory>

#include "container/writer.h"
#include "stream/packet_batch.h"

namespace rdv {

// Stores the batches of a StreamEncoder in an .rdv file. It is apart from the encoder so that it can run on another
// thread, and so that packets from elsewhere can be stored too.
class StreamWriter {
 public:
  // OutputThread (platform/files/output_thread.h) needs these two names.
  using Batch = PacketBatch;
  using Ending = Origin;

  // Borrows the sink.
  StreamWriter(ByteSink& sink, const Metadata& metadata) : writer_(sink, metadata) {}

  void write(const PacketBatch& batch);

  // These forward to the Writer of container/writer.h.
  void flush() { writer_.flush(); }
  void finish(const Origin& origin = {}) { writer_.finish(origin); }
  [[nodiscard]] uint64_t bytes() const { return writer_.bytes(); }
  [[nodiscard]] int64_t frames() const { return writer_.frames(); }

 private:
  Writer writer_;
  std::shared_ptr<const VideoDescription> video_;  // the description of the last frame
};

}  // namespace rdv
