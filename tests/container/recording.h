#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "container/format/chunk.h"
#include "container/reader.h"

// Holds a recording as simple values, which the tests of the container and of file I/O write, read back and compare.
namespace rdv::test {

using File = std::vector<uint8_t>;

struct Frame {
  int64_t number = 0;
  FrameTime time;
  FrameKind kind = FrameKind::kKey;
  uint64_t digest = 0;
  std::vector<uint8_t> data;
  CodecId codec = CodecId::kRdvideo;
  VideoDescription video;

  bool operator==(const Frame&) const = default;
};

using Item = std::variant<Frame, TrackPacket>;

struct Recording {
  Metadata metadata;
  std::vector<Item> items;
  Origin origin;

  // Appends a frame with random bytes and the previous frame's description.
  Frame& add(FrameKind kind, FrameTime time, size_t bytes = 12);
  [[nodiscard]] std::vector<Frame> frames() const;
  [[nodiscard]] File write() const;
};

VideoDescription smallVideo();

// Returns a recording with audio, subtitles and three groups of six frames, which uses every field of version 1's
// required chunks. The last group has another size, codec and time base.
Recording richRecording();

// Holds all that a reader returned, and the error that stopped it, if any.
struct Reading {
  Recording recording;
  std::optional<Error> error;
  std::vector<Loss> losses;

  [[nodiscard]] std::optional<ErrorKind> kind() const { return error ? std::optional(error->kind()) : std::nullopt; }
};

Reading readRest(Reader& reader);
Reading readFile(const File& file, Tolerance tolerance = Tolerance::kStrict);
FileSummary summariseFile(const File& file);

// Returns the kind of Error that `action` throws, or nothing if it succeeds.
std::optional<ErrorKind> errorKindThrownBy(const std::function<void()>& action);

// Splits a file into its signature and its chunks.
std::vector<File> split(const File& file);
File join(const std::vector<File>& pieces);
File makeChunk(container::ChunkType type, container::Bytes body);

// Imitates a pipe: it returns at most a few bytes for each read, in order, and only up to the offset `available`.
class TricklingSource final : public ByteSource {
 public:
  explicit TricklingSource(File file) : available(file.size()), file_(std::move(file)) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return std::nullopt; }

  size_t available;
  int emptyReads = 0;  // reads that returned nothing, each of which would have blocked on a pipe

 private:
  File file_;
  size_t at_ = 0;
};

}  // namespace rdv::test
