#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>

#include "container/writer.h"
#include "pipeline/packet_batch.h"
#include "pipeline/queue.h"

namespace rdv {

// Writes an .rdv file on a thread of its own. Errors name the file, and come out of the next call.
class PacketWriter {
 public:
  // Borrows the descriptor. A live writer hands its data to a pipe at once, and to a file by the clock, whether or not
  // more comes. `onFailure` runs on the writing thread, to wake a caller that is waiting for something else.
  PacketWriter(int descriptor, std::string name, const Metadata& metadata, bool live,
               std::function<void()> onFailure = {});
  PacketWriter(const PacketWriter&) = delete;
  PacketWriter& operator=(const PacketWriter&) = delete;
  ~PacketWriter() { queue_.close(); }

  // Leaves the batch empty.
  void write(PacketBatch& batch);
  void finish(const Origin& origin);

  [[nodiscard]] uint64_t bytes() const { return bytes_; }

 private:
  void run(bool live);
  void store(const PacketBatch& batch);

  std::string name_;
  bool piped_;
  FileSink sink_;
  Writer writer_;
  std::shared_ptr<const VideoDescription> video_;
  Queue<PacketBatch> queue_;
  std::optional<Origin> origin_;  // set before the queue closes, if the file is to be finished
  std::atomic<uint64_t> bytes_ = 0;
  std::future<void> writing_;  // last, so that it ends before the rest goes
};

}  // namespace rdv
