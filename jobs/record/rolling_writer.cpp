#include "jobs/record/rolling_writer.h"

#include <algorithm>
#include <utility>

#include "core/track/side_data_names.h"
#include "core/track/track_info.h"
#include "platform/scope_exit.h"
#include "stream/demuxer.h"

namespace rdv {
namespace {

// A packet of sound or of events that starts before the first frame is dropped whole. None is longer than this.
constexpr Nanoseconds kMaxPacketLength = 200 * kOneMillisecond;

Nanoseconds timestampOf(const Frame& frame) { return toNanoseconds(frame.time.pts, frame.video->timeBase); }

}  // namespace

Nanoseconds keyIntervalForKeeping(Nanoseconds length) { return std::max(length / 4, kOneSecond / 4); }

RollingWriter::RollingWriter(FileSink& sink, const Metadata& metadata, OutputFile& file,
                             std::optional<Nanoseconds> keptLength)
    : sink_(sink),
      metadata_(metadata),
      file_(file),
      keptLength_(keptLength),
      writer_(std::make_unique<StreamWriter>(sink, metadata)) {
  setValue(metadata_.videoParameters, parameter::kPart, "1");  // This is for the files that lack the beginning.
}

void RollingWriter::write(const PacketBatch& batch) {
  writer_->write(batch);
  if (!keptLength_) return;
  for (const PacketBatch::Entry& entry : batch.entries) {
    if (entry.track) continue;
    if (entry.frame.kind == FrameKind::kKey) keys_.push_back(timestampOf(entry.frame));
    end_ = timestampOf(entry.frame) + toNanoseconds(entry.frame.time.duration, entry.frame.video->timeBase);
  }
  trim(*keptLength_);
}

void RollingWriter::finish(const Origin& origin) {
  if (keptLength_) trim(1);
  writer_->finish(origin);
}

void RollingWriter::trim(Nanoseconds atLeast) {
  const auto later = std::ranges::upper_bound(keys_, end_ - *keptLength_ - kMaxPacketLength);
  if (later == keys_.begin() || *(later - 1) - keys_.front() < atLeast) return;
  keys_.erase(keys_.begin(), later - 1);
  writer_->flush();
  std::unique_ptr<StreamWriter> former = std::move(writer_);
  try {
    file_.rewrite([&](int descriptor) {
      const Descriptor old = openRdv(file_.readablePath());
      FileSource source(old.get());
      sink_ = FileSink(descriptor);
      const ScopeExit restore([&] { sink_ = FileSink(file_.descriptor()); });
      copyFrom(keys_.front(), source);
    });
  } catch (...) {
    writer_ = std::move(former);
    throw;
  }
}

void RollingWriter::copyFrom(Nanoseconds start, ByteSource& source) {
  Demuxer demuxer(source, Tolerance::kSalvage);  // The file has no end yet.
  PacketBatch batch;
  while (std::optional<Demuxer::Item> item = demuxer.next()) {
    if (const auto* coded = std::get_if<CodedFrame>(&*item)) {
      if (!writer_ && (coded->packet.kind != FrameKind::kKey || timestampOf(coded->frame) < start)) continue;
      metadata_.wallClock = coded->frame.wallClock;
      if (!writer_) writer_ = std::make_unique<StreamWriter>(sink_, metadata_);
      batch.codec = coded->codec;
      batch.addBorrowed(coded->frame, coded->packet);
    } else if (auto& packet = std::get<TrackPacket>(*item);
               timeOf(packet, metadata_.tracks.at(packet.track).timeBase) >= start) {
      batch.add(std::move(packet));
    }
    if (!writer_) continue;
    writer_->write(batch);
    batch.clear();
  }
  if (!writer_) throw Error(ErrorKind::kFailed, "the recording cannot be read back");
  writer_->flush();
}

}  // namespace rdv
