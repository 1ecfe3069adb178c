#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <utility>

#include "core/error_handling.h"
#include "core/stream.h"
#include "platform/files/file_io.h"
#include "platform/files/output_file.h"
#include "platform/threads/consumer_thread.h"

// Moves the writing of an .rdv file to its own thread, so that a slow disk does not stall capture or encoding. The jobs
// use it as PacketWriter, and librdv uses it for its recordings.
namespace rdv {

// Runs a StreamWriter on a thread of its own, and decides when its bytes reach the file and the disk. The writer is a
// template parameter because platform/ may not include stream/.
//
// A live recording is flushed on a timer, whether or not more frames come, so that a crash loses less than a second.
// Errors name the file, and are thrown by the next call.
template <class Writer>
class OutputThread {
 public:
  using Batch = typename Writer::Batch;

  // Borrows the output. If writing fails, `onFailure` runs on the writing thread, to wake a producer that is waiting.
  // Any further arguments go to the writer's constructor.
  template <class... Settings>
  OutputThread(OutputFile& output, const Metadata& metadata, bool live, std::function<void()> onFailure = {},
               Settings&... settings)
      : OutputThread(&output, output.descriptor(), metadata, live, std::move(onFailure), settings...) {}
  // Writes a live recording to a borrowed descriptor.
  OutputThread(int descriptor, const Metadata& metadata) : OutputThread(nullptr, descriptor, metadata, true, {}) {}

  // Takes the batch's contents, and leaves it empty.
  void write(Batch& batch) {
    if (!batch.entries.empty()) thread_.push(batch, batch.bytes);
    batch.clear();
  }

  // Completes the file, and waits for the thread. Without this call the file stays unfinished.
  void finish(const typename Writer::Ending& ending) {
    ending_ = ending;
    thread_.finish();
  }

  [[nodiscard]] uint64_t bytes() const { return bytes_; }

 private:
  using Clock = typename Queue<Batch>::Clock;
  using Popped = typename Queue<Batch>::Popped;

  static constexpr size_t kQueueBytes = size_t{32} << 20;
  static constexpr size_t kQueueBatches = 8;
  // A live recording has a batch for each frame, and a sync may take seconds.
  static constexpr size_t kLiveQueueBatches = 256;
  // This is half of the second that a killed recording may lose. The other half is for the frames still being coded.
  static constexpr std::chrono::milliseconds kFlushPeriod{500};
  static constexpr int kFlushesPerSync = 10;

  template <class... Settings>
  OutputThread(OutputFile* output, int descriptor, const Metadata& metadata, bool live, std::function<void()> onFailure,
               Settings&... settings)
      : output_(output),
        live_(live),
        piped_(!FileSource(descriptor).size()),
        sink_(descriptor),
        writer_(sink_, metadata, settings...),
        thread_(
            kQueueBytes, live ? kLiveQueueBatches : kQueueBatches,
            [this](Queue<Batch>& queue) { inFile(output_ != nullptr ? output_->name() : "", [&] { run(queue); }); },
            std::move(onFailure)) {}

  void run(Queue<Batch>& queue) {
    auto flushDue = live_ ? Clock::now() + kFlushPeriod : Clock::time_point::max();
    int64_t flushes = 0;
    Batch batch;
    for (Popped popped{}; (popped = queue.popUntil(batch, flushDue)) != Popped::kEnd;) {
      if (popped == Popped::kItem) store(batch);
      if (Clock::now() < flushDue) continue;
      flushDue = Clock::now() + kFlushPeriod;
      flush();
      if (++flushes % kFlushesPerSync == 0) sink_.sync();
    }
    if (ending_) writer_.finish(*ending_);
    if (live_ && !ending_) flush();
    if (live_) sink_.sync();
    bytes_ = writer_.bytes();
  }

  void store(Batch& batch) {
    const bool first = writer_.frames() == 0;
    writer_.write(batch);
    bytes_ = writer_.bytes();
    if (!live_) return;
    // A recording replaces the old file only when it has a frame, and a crash before that would leave it hidden.
    if (first && output_ != nullptr && output_->replacesData()) flush();
    // The queue recycles buffers, so without this every slot would in time hold a large one.
    if (batch.data.capacity() > kQueueBytes / kLiveQueueBatches) batch = {};
    if (piped_) writer_.flush();
  }

  void flush() {
    if (writer_.frames() == 0) return;  // The file stays empty, and is removed if no frame comes.
    writer_.flush();
    if (output_ != nullptr) output_->checkpoint();
  }

  OutputFile* output_;  // null when writing to a bare descriptor
  bool live_;
  bool piped_;  // whether the output is not a regular file, so that a reader may be waiting for each batch
  FileSink sink_;
  Writer writer_;
  std::optional<typename Writer::Ending> ending_;  // set before the queue closes
  std::atomic<uint64_t> bytes_ = 0;
  ConsumerThread<Batch> thread_;
};

}  // namespace rdv
