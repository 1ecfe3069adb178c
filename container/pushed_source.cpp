#include "container/pushed_source.h"

#include <algorithm>

#include "container/format/chunk.h"

namespace rdv {

using container::ChunkType;

// Endless bytes that are no recording must not fill the memory.
constexpr size_t kMaxSkippedBytes = size_t{64} << 20;

void PushedSource::push(std::span<const uint8_t> bytes) {
  bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<ptrdiff_t>(taken_));
  taken_ = 0;
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

bool PushedSource::canOpen(Tolerance tolerance) {
  for (;;) {
    const container::Bytes rest = std::span(bytes_).subspan(scanned_);
    if (rest.empty() || rest.size() < headerPeekBytes(ChunkType{rest[0]})) return false;
    if (scanned_ == 0 && std::ranges::equal(rest.first(kSignature.size()), kSignature)) {
      scanned_ = kSignature.size();
      continue;
    }
    const std::optional<container::ChunkHeader> header = container::parseHeader(rest);
    const bool plausible = header && header->bodyBytes <= maxBodyBytes(header->type, 0);
    if (plausible && header->chunkBytes() > rest.size()) return false;
    const bool whole = plausible && checkedChunk(rest, *header, 0);
    if (whole ? header->type == ChunkType::kSync : tolerance == Tolerance::kStrict) return true;
    if (!whole && ++skippedBytes_ > kMaxSkippedBytes) return true;
    // A stream that is joined late starts anywhere, so the search for a sync chunk goes through damage byte by byte.
    scanned_ += whole ? static_cast<size_t>(header->chunkBytes()) : 1;
  }
}

size_t PushedSource::read(uint64_t /*offset*/, std::span<uint8_t> into) {
  const size_t count = std::min(into.size(), bytes_.size() - taken_);
  std::copy_n(bytes_.data() + taken_, count, into.data());
  taken_ += count;
  return count;
}

}  // namespace rdv
