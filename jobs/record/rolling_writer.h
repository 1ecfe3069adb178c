#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "platform/files/file_io.h"
#include "platform/files/output_file.h"
#include "stream/stream_writer.h"

// Writes a recording of which only the latest stretch is kept, for RecordingSession.
//
// The output is at every moment an ordinary recording that holds at least that stretch, so a recorder that is killed
// leaves it behind. When the file has grown to twice the length, and at the end, its latest groups are copied into a
// new file, which takes its name. Each byte is thus written about twice.
namespace rdv {

// Returns how far apart the key frames must be, so that a finished file holds at most a quarter more than it should.
Nanoseconds keyIntervalForKeeping(Nanoseconds length);

// It stands in for a StreamWriter in an OutputThread.
class RollingWriter {
 public:
  using Batch = StreamWriter::Batch;
  using Ending = StreamWriter::Ending;

  // Borrows the sink and its file. Without `keptLength`, all is kept.
  RollingWriter(FileSink& sink, const Metadata& metadata, OutputFile& file, std::optional<Nanoseconds> keptLength);

  void write(const PacketBatch& batch);
  void flush() { writer_->flush(); }
  void finish(const Origin& origin);
  [[nodiscard]] uint64_t bytes() const { return writer_->bytes(); }
  [[nodiscard]] int64_t frames() const { return writer_->frames(); }

 private:
  // Drops the groups that are too old, if they last at least this long.
  void trim(Nanoseconds atLeast);
  void copyFrom(Nanoseconds start, ByteSource& source);

  FileSink& sink_;
  Metadata metadata_;
  OutputFile& file_;
  std::optional<Nanoseconds> keptLength_;
  std::unique_ptr<StreamWriter> writer_;
  std::deque<Nanoseconds> keys_;  // the timestamps of the file's key frames
  Nanoseconds end_ = 0;           // of the last frame
};

}  // namespace rdv
