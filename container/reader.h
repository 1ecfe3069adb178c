#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "container/index.h"
#include "core/error.h"
#include "core/io.h"
#include "core/packet.h"
#include "core/stream.h"

namespace rdv {

struct StoredFrame {
  int64_t number = 0;
  FrameTime time;
  Packet packet;                     // its bytes last until the reader's next call
  std::optional<int64_t> wallClock;  // in microseconds since 1970 UTC
  uint64_t keyOffset = 0;            // KeyPoint::offset of the key frame from which it is decoded
  // Set on the first frame, on the first after a seek, and where Reader::codec() or Reader::video() has changed.
  bool newDescription = false;
  FrameExtras extras;
};

using Record = std::variant<StoredFrame, TrackPacket>;

enum class Tolerance : uint8_t {
  kStrict,   // any harm throws
  kSalvage,  // skips harm, gives all that is whole, and lists the rest in losses(); a stream may be joined late
  kFollow,   // the same, but a missing end throws, so that reading can go on when the file has grown
};

// A stretch of the file that could not be used.
struct Loss {
  ErrorKind kind = ErrorKind::kDamaged;  // or kUnfinished
  std::string cause;
  uint64_t offset = 0;
  int64_t firstFrame = 0;
  std::optional<int64_t> frames;  // 0 where no frame was hit; nothing where the file does not tell
  bool harmless = false;          // the damage was corrected, or is only that another recording follows
};

struct FileSummary {
  Index index;
  // Nothing for a finished file. Otherwise kUnfinished or kDamaged, and the index holds what scanning found whole.
  std::optional<Error> damage;
  uint64_t bytes = 0;  // of the file
};

// Reads an .rdv file in one pass. It throws ErrorKind::kUnfinished where the file is cut, ErrorKind::kDamaged for other
// harm, and ErrorKind::kFailed for what is no .rdv file or needs a newer version. Errors carry the frame but not the
// file.
class Reader {
 public:
  // Borrows the source, and reads as far as the first description.
  explicit Reader(ByteSource& source, Tolerance tolerance = Tolerance::kStrict);
  ~Reader();
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  [[nodiscard]] const Metadata& metadata() const;
  // Of the last frame given; at the start and after a seek, of the frame to come.
  [[nodiscard]] CodecId codec() const;
  [[nodiscard]] const VideoDescription& video() const;

  // Gives nothing at the end of a finished file, having checked its totals. After ErrorKind::kUnfinished it may be
  // called again, and goes on if the file has grown.
  std::optional<Record> next();
  // Whether next() can answer without waiting for the source, so that a live reader knows when to end a batch.
  [[nodiscard]] bool ready() const;
  // For a PushedSource: takes the bytes that have come, and returns whether next() then has a record or damage to
  // report.
  bool poll();

  // Takes the index from the file's end, which checks nothing in between, or else scans the file. This does not move
  // a seekable reader. On a pipe it reads all that is left.
  FileSummary survey();
  // Returns the index stored at the end of a finished file. It never scans and does not move the reader, so it returns
  // nothing for a pipe, or if the file's end is missing or damaged.
  [[nodiscard]] std::optional<Index> storedIndex() const;

  [[nodiscard]] bool seekable() const;
  // The next frame will be that key frame.
  void seek(const KeyPoint& key);
  // Also gives first the track packets stored since an earlier key frame, as sound may be stored ahead of its picture.
  void seek(const KeyPoint& key, const KeyPoint& tracksFrom);

  // What the closing chunk and its neighbours say, once next() has reached the end.
  [[nodiscard]] Origin origin() const;
  // Where harm is tolerated, reading ends at the start of another recording in the same file. This is its offset.
  [[nodiscard]] std::optional<uint64_t> nextRecording() const;
  // How far the file has been read, in bytes.
  [[nodiscard]] uint64_t position() const;
  [[nodiscard]] const std::vector<Loss>& losses() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
