#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "container/format/chunk.h"
#include "core/io.h"

namespace rdv::container {

// A buffered place in a source, from which checked chunks are read. Only skip(), resync() and moveTo() change the
// place, so a chunk that is cut can be tried again. Spans last until the next read.
class ChunkInput {
 public:
  explicit ChunkInput(ByteSource& source) : source_(source) {}

  // At least `count` bytes, or all that is left. Memory grows with the bytes that arrive, not with `count`.
  Bytes peek(uint64_t count);
  [[nodiscard]] Bytes buffered() const { return Bytes(buffer_).subspan(begin_, end_ - begin_); }
  [[nodiscard]] uint64_t position() const { return position_; }

  // Throws ErrorKind::kUnfinished or ErrorKind::kDamaged. The arguments are for maxBodyBytes() and bodyCheck().
  Chunk peekChunk(uint64_t pictureBytes, uint32_t link);

  // Whether a file's signature stands here.
  bool atSignature();

  void skip(size_t count);
  // Leaves a chunk that is of no use for the next signature, or the next right header of a known type. Returns false at
  // the end of the source.
  // If the source may still grow, it also stops at a header of which only the start has come.
  bool resync(bool mayGrow = false);
  void moveTo(uint64_t offset);

 private:
  ByteSource& source_;
  std::vector<uint8_t> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  uint64_t position_ = 0;
  uint64_t damageEnd_ = 0;  // where the last skipped chunk claimed to end
};

}  // namespace rdv::container
