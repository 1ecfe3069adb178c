#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>

#include "container/writer.h"
#include "pipeline/packet_batch.h"
#include "pipeline/wall_clock.h"
#include "platform/files/file_io.h"
#include "platform/files/output_file.h"
#include "platform/threads/queue.h"

namespace rdv {

// Writes an .rdv file on a thread of its own. Errors name the file, and come out of the next call.
class PacketWriter {
 public:
  // Borrows the output. A live writer hands its data to a pipe at once, and to a file by the clock, whether or not
  // more comes. `onFailure` runs on the writing thread, to wake a caller that is waiting for something else.
  PacketWriter(OutputFile& output, const Metadata& metadata, bool live, std::function<void()> onFailure = {})
      : PacketWriter(&output, output.descriptor(), metadata, live, std::move(onFailure)) {}
  // Writes live to a borrowed descriptor.
  PacketWriter(int descriptor, const Metadata& metadata) : PacketWriter(nullptr, descriptor, metadata, true, {}) {}
  PacketWriter(const PacketWriter&) = delete;
  PacketWriter& operator=(const PacketWriter&) = delete;
  ~PacketWriter() { queue_.close(); }

  // Leaves the batch empty.
  void write(PacketBatch& batch);
  void finish(const Origin& origin);

  [[nodiscard]] uint64_t bytes() const { return bytes_; }

 private:
  PacketWriter(OutputFile* output, int descriptor, const Metadata& metadata, bool live,
               std::function<void()> onFailure);

  void run(bool live);
  void flush();
  void store(const PacketBatch& batch);

  OutputFile* output_;  // null for a bare descriptor
  bool piped_;
  FileSink sink_;
  Writer writer_;
  std::shared_ptr<const VideoDescription> video_;
  WallClockJumps jumps_;
  Queue<PacketBatch> queue_;
  std::optional<Origin> origin_;  // set before the queue closes, if the file is to be finished
  std::atomic<uint64_t> bytes_ = 0;
  std::shared_future<void> writing_;  // last, so that it ends before the rest goes
};

}  // namespace rdv
