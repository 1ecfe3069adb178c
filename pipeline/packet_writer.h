#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <future>

#include "container/writer.h"
#include "pipeline/output_file.h"
#include "pipeline/packet_batch.h"
#include "pipeline/queue.h"

namespace rdv {

// Writes an .rdv file on a thread of its own. Errors name the file, and come out of the next call.
class PacketWriter {
 public:
  // A live writer hands its data to the system by the clock, whether or not more comes. `onFailure` runs on the
  // writing thread, to wake a caller that is waiting for something else.
  PacketWriter(const OutputFile& file, const Metadata& metadata, bool live, std::function<void()> onFailure);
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

  const OutputFile& file_;
  FileSink sink_;
  Writer writer_;
  std::shared_ptr<const VideoDescription> video_;
  Queue<PacketBatch> queue_;
  std::atomic<uint64_t> bytes_ = 0;
  std::future<void> writing_;  // last, so that it ends before the rest goes
};

}  // namespace rdv
