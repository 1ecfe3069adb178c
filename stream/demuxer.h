#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "container/reader.h"
#include "stream/frame.h"

// Reads the coded frames and the track packets of a file, for a StreamDecoder and for code that lists frames without
// decoding them.
namespace rdv {

// A frame as a file stores it. The packet's bytes last until the demuxer's next call.
struct CodedFrame {
  Frame frame;  // It has no pixels.
  CodecId codec = CodecId::kScreen;
  Packet packet;
};

// The reading half of a StreamDecoder. It turns the records of a Reader into frames that carry their description.
class Demuxer {
 public:
  using Item = std::variant<CodedFrame, TrackPacket>;

  // Borrows the source, and reads as far as the first description.
  Demuxer(ByteSource& source, Tolerance tolerance) : reader_(source, tolerance) {}

  // Gives the metadata, the losses and seeking.
  [[nodiscard]] Reader& reader() { return reader_; }
  [[nodiscard]] const Reader& reader() const { return reader_; }
  // Returns the index of a source that can seek. The first call reads it from the end, or scans an unfinished file.
  const FileSummary& summary();

  // Returns nothing at the end. Frame::start counts from the first frame of the index if that has been read, and
  // otherwise from the first frame that was given.
  std::optional<Item> next();
  // Returns the next frame that has at least this number, and drops all that comes before it.
  std::optional<CodedFrame> skipTo(int64_t number);

 private:
  CodedFrame describe(StoredFrame&& stored);

  Reader reader_;
  std::optional<FileSummary> summary_;
  std::optional<Nanoseconds> origin_;  // the time from which Frame::start counts
  std::shared_ptr<const VideoDescription> video_;
  CodecId codec_ = CodecId::kScreen;
};

}  // namespace rdv
