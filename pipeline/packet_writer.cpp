#include "pipeline/packet_writer.h"

#include <chrono>
#include <utility>

#include "core/error_handling.h"
#include "platform/files/file_io.h"

namespace rdv {
namespace {

constexpr size_t kQueueBytes = size_t{32} << 20;
constexpr size_t kQueueBatches = 8;
// A recording has one for each frame, and a sync may take seconds.
constexpr size_t kLiveQueueBatches = 256;
// Half of the second that a killed recording may lose; the other half is for the frames still being coded.
constexpr std::chrono::milliseconds kFlushPeriod{500};
constexpr int kFlushesPerSync = 10;

}  // namespace

PacketWriter::PacketWriter(OutputFile* output, int descriptor, const Metadata& metadata, bool live,
                           std::function<void()> onFailure)
    : output_(output),
      piped_(!FileSource(descriptor).size()),
      sink_(descriptor),
      writer_(sink_, metadata),
      queue_(kQueueBytes, live ? kLiveQueueBatches : kQueueBatches) {
  writing_ = std::async(std::launch::async, [this, live, wake = std::move(onFailure)] {
    const QueueCloser closer(queue_);
    try {
      inFile(output_ != nullptr ? output_->name() : "", [&] { run(live); });
    } catch (...) {
      if (wake) wake();
      throw;
    }
  });
}

void PacketWriter::write(PacketBatch& batch) {
  if (!batch.entries.empty() && !queue_.push(batch, batch.bytes)) writing_.get();
  batch.clear();
}

void PacketWriter::finish(const Origin& origin) {
  origin_ = origin;
  queue_.close();
  writing_.get();
}

void PacketWriter::run(bool live) {
  using Clock = Queue<PacketBatch>::Clock;
  using Popped = Queue<PacketBatch>::Popped;
  Clock::time_point due = live ? Clock::now() + kFlushPeriod : Clock::time_point::max();
  int64_t flushes = 0;
  PacketBatch batch;
  for (Popped popped{}; (popped = queue_.popUntil(batch, due)) != Popped::kEnd;) {
    const bool first = writer_.frames() == 0;
    if (popped == Popped::kItem) store(batch);
    // A recording replaces the old file only when it has a frame, and a crash before that would leave it hidden.
    if (live && first && output_ != nullptr && output_->replacesData()) flush();
    if (live && batch.data.capacity() > kQueueBytes / kLiveQueueBatches) batch = {};  // or every slot would grow
    if (live && piped_) writer_.flush();
    if (Clock::now() < due) continue;
    due = Clock::now() + kFlushPeriod;
    flush();
    if (++flushes % kFlushesPerSync == 0) sink_.sync();
  }
  if (origin_) writer_.finish(*origin_);
  if (live && !origin_) flush();
  if (live) sink_.sync();
  bytes_ = writer_.bytes();
}

void PacketWriter::flush() {
  if (writer_.frames() == 0) return;  // The file stays empty, and is removed if no frame comes.
  writer_.flush();
  if (output_ != nullptr) output_->checkpoint();
}

void PacketWriter::store(const PacketBatch& batch) {
  if (batch.video && batch.video != video_) {
    video_ = batch.video;
    writer_.describe(batch.codec, *video_);
  }
  for (const PacketBatch::Entry& entry : batch.entries) {
    if (entry.track) {
      writer_.writeTrackPacket(*entry.track);
    } else {
      const Frame& frame = entry.frame;
      if (frame.kind == FrameKind::kKey && jumps_.jumpsAt(frame)) writer_.startPart(frame.wallClock);
      writer_.writeFrame(batch.packetOf(entry), entry.frame.time, entry.frame.extras);
    }
  }
  bytes_ = writer_.bytes();
}

}  // namespace rdv
