// The walker for AVI. A file is a tree of RIFF chunks, each with a four-character ID and a 32-bit size, and padded to
// an even length. A writer fills in the sizes of the lists when it finishes, so they are unknown in a file that went
// through a pipe or was never finalised.

#include <cctype>

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

constexpr uint64_t kUnknownSize = 0xffffffff;
constexpr uint64_t kChunkHeaderBytes = 8;

// Returns the number of the stream that a chunk such as "00dc" or "01wb" belongs to.
std::optional<int> streamNumberOf(ByteView chunk) {
  if (std::isdigit(chunk[0]) == 0 || std::isdigit(chunk[1]) == 0 || std::islower(chunk[2]) == 0) return std::nullopt;
  return (chunk[0] - '0') * 10 + (chunk[1] - '0');
}

class AviWalker final : public Walker {
 public:
  [[nodiscard]] size_t bytesNeeded(ByteView header) const override {
    constexpr uint64_t kMaxSuperIndexBytes = 1 << 20;
    return header.has(0, "indx") ? std::min(kChunkHeaderBytes + header.littleEndian(4, 4), kMaxSuperIndexBytes) : 0;
  }

  uint64_t step(ByteView record, uint64_t offset, ContainerInfo& info) override {
    if (padded_) {
      padded_ = false;
      return 1;
    }
    const uint64_t size = record.littleEndian(4, 4);
    if (record.has(0, "RIFF") || record.has(0, "LIST")) return enterList(record, offset);
    if (!isChunk(record, offset) || size == kUnknownSize) {
      // The chunks that were counted so far are not the last ones.
      if (offset < statedEnd_) info.trailingEmptyChunks.clear();
      return kStop;
    }
    // An empty chunk repeats the previous frame. A "pc" chunk changes the palette, and is no frame.
    if (const std::optional<int> stream = streamNumberOf(record); stream && !record.has(2, "pc")) {
      int64_t& empty = info.trailingEmptyChunks[*stream];
      empty = size == 0 ? empty + 1 : 0;
    }
    if (record.has(0, "indx")) readSuperIndex(record);
    hasIndex_ = hasIndex_ || record.has(0, "idx1");
    inAudio_ = record.has(2, "wb");
    padded_ = size % 2 != 0;
    return kChunkHeaderBytes + size;
  }

  // A recorder that never wrote the sizes stops wherever its last buffer ended. No frame is lost if that is in an audio
  // chunk.
  [[nodiscard]] bool mayEndInsideRecord() const override { return neverFinalised_ && inAudio_; }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t size) const override {
    // The index is written last, so a file that has it is complete whatever its header says. Some writers count the
    // header of the RIFF chunk in its size.
    if (!hasIndex_ && statedEnd_ > size + kChunkHeaderBytes) return describeMissingBytes(statedEnd_, size);
    return lastIndexOffset_ >= size ? std::optional("a part that its index lists") : std::nullopt;
  }

 private:
  // Steps to the first child of a RIFF or LIST chunk, which follows a four-character list type.
  uint64_t enterList(ByteView list, uint64_t offset) {
    const uint64_t size = list.littleEndian(4, 4);
    inAudio_ = false;
    if (list.has(0, "RIFF")) {
      hasIndex_ = false;
      neverFinalised_ = size == 0;
      statedEnd_ = neverFinalised_ || size == kUnknownSize ? 0 : offset + kChunkHeaderBytes + size;
    }
    return kChunkHeaderBytes + 4;
  }

  // Returns whether the record is a chunk. Anything may follow the stated end of the RIFF chunk, so only stream chunks
  // and an index are accepted there. They show that the stated size was too small.
  [[nodiscard]] bool isChunk(ByteView record, uint64_t offset) const {
    if (statedEnd_ != 0 && offset >= statedEnd_) return streamNumberOf(record) || record.has(0, "idx1");
    return std::ranges::all_of(record.slice(0, 4).bytes(), [](uint8_t c) { return std::isalnum(c) != 0 || c == ' '; });
  }

  // An OpenDML file lists the index chunks of all its RIFF parts in its header.
  void readSuperIndex(ByteView chunk) {
    constexpr uint64_t kFirstEntry = 32;
    constexpr uint64_t kEntryBytes = 16;
    const uint64_t entries = chunk.littleEndian(12, 4);
    // Byte 11 is the index type, and 0 means an index of indexes. Each entry starts with a 64-bit file offset.
    if (chunk[11] != 0 || entries == 0) return;
    lastIndexOffset_ = std::max(lastIndexOffset_, chunk.littleEndian(kFirstEntry + (entries - 1) * kEntryBytes, 8));
  }

  uint64_t statedEnd_ = 0;  // of the latest RIFF chunk, or 0 if that is unknown
  uint64_t lastIndexOffset_ = 0;
  bool neverFinalised_ = false;
  bool hasIndex_ = false;
  bool inAudio_ = false;
  bool padded_ = false;  // a byte of padding comes next
};

}  // namespace

std::unique_ptr<Walker> makeAviWalker(ByteView start) {
  return start.has(0, "RIFF") && start.has(8, "AVI ") ? std::make_unique<AviWalker>() : nullptr;
}

}  // namespace rdv::framing
