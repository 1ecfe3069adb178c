#include "container/parse/chunk_input.h"

#include <algorithm>

#include "core/error.h"

namespace rdv::container {
namespace {

constexpr size_t kReadBytes = size_t{64} << 10;

Error unfinished() { return {ErrorKind::kUnfinished, "the file is unfinished: its end is missing"}; }

}  // namespace

Bytes ChunkInput::peek(uint64_t count) {
  while (end_ - begin_ < count) {
    // If the request will not fit, move the unread bytes to the front now, while there are few of them.
    const bool compactEarly = begin_ > 0 && end_ - begin_ <= begin_ && count > buffer_.size() - begin_;
    if (end_ == buffer_.size() || compactEarly) {
      if (begin_ > 0) std::ranges::copy(buffered(), buffer_.begin());
      end_ -= begin_;
      begin_ = 0;
      // Half the buffer stays free, so that moving its contents takes linear time in all.
      if (end_ >= buffer_.size() / 2) buffer_.resize(std::max(kReadBytes, 2 * end_));
    }
    const size_t held = end_ - begin_;
    const size_t wanted = toSize(std::min<uint64_t>(buffer_.size() - end_, count - held + kReadBytes));
    const size_t got = source_.read(position_ + held, std::span(buffer_).subspan(end_, wanted));
    if (got == 0) break;
    end_ += got;
  }
  return buffered();
}

Chunk ChunkInput::peekChunk(uint64_t pictureBytes, uint32_t link) {
  if (peek(1).empty()) throw unfinished();
  const size_t window = headerPeekBytes(ChunkType{buffered()[0]});
  if (peek(window).size() < window) throw unfinished();
  const std::optional<ChunkHeader> header = parseHeader(buffered());
  require(header.has_value(), "a chunk's header is damaged");
  require(header->bodyBytes <= maxBodyBytes(header->type, pictureBytes), "a chunk is larger than the format allows");

  const Bytes bytes = peek(header->chunkBytes());
  if (bytes.size() < header->chunkBytes()) throw unfinished();
  std::optional<Chunk> chunk = checkedChunk(bytes, *header, link);
  require(chunk.has_value(), isVideo(header->type) ? "a chunk is damaged or out of place" : "a chunk is damaged");
  chunk->offset = position_;
  return *chunk;
}

bool ChunkInput::atSignature() {
  const Bytes bytes = peek(kSignature.size());
  return bytes.size() >= kSignature.size() && std::ranges::equal(bytes.first(kSignature.size()), kSignature);
}

void ChunkInput::skip(size_t count) {
  begin_ += count;
  position_ += count;
}

bool ChunkInput::resync(bool mayGrow) {
  // Bytes may be missing from a bad chunk, so its length cannot be trusted and the search goes through its body. The
  // search skips bytes that an earlier bad chunk claimed too, because nested headers could make it take quadratic time.
  uint64_t step = 1;
  if (const auto header = parseHeader(peek(kMaxHeaderBytes))) {
    if (position_ < damageEnd_)
      step = std::min<uint64_t>({damageEnd_ - position_, header->chunkBytes(), end_ - begin_});
    damageEnd_ = std::max(damageEnd_, position_ + header->chunkBytes());
  }
  for (; !buffered().empty(); step = 1) {
    skip(toSize(step));
    const Bytes bytes = peek(kMaxHeaderBytes);
    if (!bytes.empty() && isKnown(ChunkType{bytes[0]}) && parseHeader(bytes)) return true;
    if (mayGrow && !bytes.empty() && bytes.size() < headerPeekBytes(ChunkType{bytes[0]})) return false;
    if (!bytes.empty() && bytes[0] == kSignature[0] && atSignature()) return true;
  }
  return false;
}

void ChunkInput::moveTo(uint64_t offset) {
  begin_ = 0;
  end_ = 0;
  position_ = offset;
  damageEnd_ = 0;
}

}  // namespace rdv::container
