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

// The demuxer for .rdv files (docs/format/container.md). Whatever decodes, plays, inspects or salvages a recording
// reads it through Reader, which returns the frames still compressed and knows nothing of the codecs.
namespace rdv {

// A compressed frame and what the file says about it.
struct StoredFrame {
  int64_t number = 0;
  FrameTime time;
  Packet packet;                     // its bytes stay valid until the reader's next call
  std::optional<int64_t> wallClock;  // in microseconds since 1970 UTC
  uint64_t keyOffset = 0;            // KeyPoint::offset of the key frame from which it is decoded
  // Set on the first frame, on the first after a seek, and where Reader::codec() or Reader::video() has changed.
  bool newDescription = false;
  FrameExtras extras;
};

using Record = std::variant<StoredFrame, TrackPacket>;

// Says what a reader does when it meets damage.
enum class Tolerance : uint8_t {
  kStrict,   // throws at any damage
  kSalvage,  // skips damage and lists it in losses(); this also lets a reader join a live stream late
  kFollow,   // like kSalvage, but throws at a missing end, so that reading can resume when the file has grown
};

// A part of the file that could not be read as it was stored.
struct Loss {
  ErrorKind kind = ErrorKind::kDamaged;  // or kUnfinished
  std::string cause;
  uint64_t offset = 0;            // where the damage starts, in bytes
  int64_t firstFrame = 0;         // the number of the frame that was due there
  std::optional<int64_t> frames;  // how many frames were lost, which may be 0; empty if the file does not tell
  bool nothingLost = false;       // set if the damage was corrected, or if another recording merely follows
};

// The index and the condition of a whole file.
struct FileSummary {
  Index index;
  // Empty for a finished file. Otherwise the error is kUnfinished or kDamaged, and the index lists the undamaged
  // frames that a scan found.
  std::optional<Error> damage;
  uint64_t bytes = 0;  // the size of the file
};

// Reads an .rdv file in one pass. It throws ErrorKind::kUnfinished if the file is truncated, ErrorKind::kDamaged for
// other damage, and ErrorKind::kFailed if the input is not an .rdv file or needs a newer version. Errors carry the
// frame number, but not the file name.
class Reader {
 public:
  // Reads as far as the first video description. The source must outlive the reader.
  explicit Reader(ByteSource& source, Tolerance tolerance = Tolerance::kStrict);
  ~Reader();
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  [[nodiscard]] const Metadata& metadata() const;
  // Both describe the last frame that next() returned. At the start and after a seek they describe the next frame.
  [[nodiscard]] CodecId codec() const;
  [[nodiscard]] const VideoDescription& video() const;

  // Returns the next frame or track packet, or nothing at the end of a finished file, whose totals it has then checked.
  // After throwing ErrorKind::kUnfinished it may be called again, and continues if the file has grown.
  std::optional<Record> next();
  // Returns whether next() can answer without waiting for the source. A live reader uses this to end a batch.
  [[nodiscard]] bool ready() const;
  // Takes the bytes that have arrived in a PushedSource, and returns whether next() then has a record to return or
  // damage to report.
  bool poll();

  // Uses the stored index if there is one, without checking the chunks before it, and otherwise scans the file. A
  // seekable reader keeps its position. On a pipe, this consumes the rest of the stream.
  FileSummary summarise();
  // Returns the index stored at the end of a finished file. It never scans and does not move the reader, so it returns
  // nothing for a pipe, or if the file's end is missing or damaged.
  [[nodiscard]] std::optional<Index> storedIndex() const;

  [[nodiscard]] bool seekable() const;
  // Makes this key frame the next frame.
  void seek(const KeyPoint& key);
  // Does the same, but next() first returns the track packets stored since the earlier key frame `tracksFrom`, because
  // sound may be stored ahead of its picture.
  void seek(const KeyPoint& key, const KeyPoint& tracksFrom);

  // Returns what the end of the file says about the source. Call it once next() has reached the end.
  [[nodiscard]] Origin origin() const;
  // A reader that tolerates damage stops where another recording starts in the same file. Returns that offset.
  [[nodiscard]] std::optional<uint64_t> nextRecording() const;
  // Returns how far the file has been read, in bytes.
  [[nodiscard]] uint64_t position() const;
  [[nodiscard]] const std::vector<Loss>& losses() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rdv
