#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "container/format/chunk.h"
#include "container/reader.h"

// A recording as plain values, to write, read back and compare.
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

  // Add a frame after the last one, with its description and random bytes.
  Frame& add(FrameKind kind, FrameTime time, size_t bytes = 12);
  [[nodiscard]] std::vector<Frame> frames() const;
  [[nodiscard]] File write() const;
};

VideoDescription smallVideo();

// Three groups of six frames, the last of another size, codec and time base, with audio, and every field in use.
Recording richRecording();

// All that a reader gave, and how it stopped.
struct Reading {
  Recording recording;
  std::optional<Error> error;
  std::vector<Loss> losses;

  [[nodiscard]] std::optional<ErrorKind> kind() const { return error ? std::optional(error->kind()) : std::nullopt; }
};

Reading readRest(Reader& reader);
Reading readFile(const File& file, Tolerance tolerance = Tolerance::kStrict);
FileSummary surveyOf(const File& file);

std::optional<ErrorKind> faultOf(const std::function<void()>& action);

// The signature, and then each chunk.
std::vector<File> split(const File& file);
File join(const std::vector<File>& pieces);
File makeChunk(container::ChunkType type, container::Bytes body);

// Gives at most a few bytes a call, in order, and only as far as `available`.
class TricklingSource final : public ByteSource {
 public:
  explicit TricklingSource(File file) : available(file.size()), file_(std::move(file)) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return std::nullopt; }

  size_t available;
  int emptyReads = 0;  // each would have been a wait on a pipe

 private:
  File file_;
  size_t at_ = 0;
};

}  // namespace rdv::test
