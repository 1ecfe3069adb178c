#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "container/format/chunk.h"
#include "core/io.h"

// Buffered input of chunks. Reader and the repair code get all their bytes through it.
namespace rdv::container {

// A read position in a source, with a buffer of the bytes ahead of it. Only skip(), resync() and moveTo() change the
// position, so a truncated chunk can be tried again later. The spans returned stay valid until the next read.
class ChunkInput {
 public:
  explicit ChunkInput(ByteSource& source) : source_(source) {}

  // Returns at least `count` bytes, or all that are left. The buffer grows with the bytes that arrive, not with
  // `count`, so a false length cannot exhaust memory.
  Bytes peek(uint64_t count);
  [[nodiscard]] Bytes buffered() const { return Bytes(buffer_).subspan(begin_, end_ - begin_); }
  [[nodiscard]] uint64_t position() const { return position_; }

  // Returns the chunk at the position, having verified its checksums, or throws ErrorKind::kUnfinished or
  // ErrorKind::kDamaged. The arguments go to maxBodyBytes() and bodyChecksum(), and matter only for video chunks.
  Chunk peekChunk(uint64_t pictureBytes, uint32_t link);

  // Returns whether the file signature starts at the position.
  bool atSignature();

  void skip(size_t count);
  // Skips forward from a bad chunk to the next signature or valid chunk header of a known type. Returns false at the
  // end of the source. With `mayGrow`, it also stops and returns false where a header may be only partly written.
  bool resync(bool mayGrow = false);
  void moveTo(uint64_t offset);

 private:
  ByteSource& source_;
  std::vector<uint8_t> buffer_;
  size_t begin_ = 0;  // the unread bytes are buffer_[begin_, end_)
  size_t end_ = 0;
  uint64_t position_ = 0;   // the offset of buffer_[begin_] in the source
  uint64_t damageEnd_ = 0;  // the furthest offset at which a skipped chunk claimed to end
};

}  // namespace rdv::container
