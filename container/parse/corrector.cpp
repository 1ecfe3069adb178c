#include "container/parse/corrector.h"

#include <algorithm>

#include "container/format/times.h"
#include "core/error.h"

namespace rdv::container {
namespace {

using ChunkBytes = std::vector<uint8_t>;

// Bodies up to the first size are searched for a wrong byte, and those up to the second only for a flipped bit. More
// candidates would make a false match too likely.
constexpr uint64_t kMaxBodyForByteSearch = 1 << 10;
constexpr uint64_t kMaxBodyForBitSearch = 8 << 10;

bool isCorrectable(const std::optional<ChunkHeader>& header, std::optional<uint32_t> link) {
  return header && header->bodyBytes <= kMaxBodyForBitSearch &&
         (header->type == ChunkType::kSync || (header->type == ChunkType::kRepeats && link));
}

// Tries other values for each byte from `first` to before `end`, and keeps the first change that `fits` accepts.
template <class Fits>
bool changeOneByte(ChunkBytes& bytes, size_t first, size_t end, bool onlyBits, const Fits& fits) {
  for (size_t at = first; at < end; ++at) {
    for (unsigned flip = 1; flip <= UINT8_MAX; flip = onlyBits ? 2 * flip : flip + 1) {
      bytes[at] ^= static_cast<uint8_t>(flip);
      if (fits()) return true;
      bytes[at] ^= static_cast<uint8_t>(flip);
    }
  }
  return false;
}

// Returns the group's next video chunk, searching from `offset` bytes after the input's position. Returns no bytes if a
// damaged header or a sync chunk comes first.
Bytes nextLinkedChunk(ChunkInput& input, size_t offset) {
  constexpr uint64_t kMaxLookAheadBytes = 16 << 20;
  for (;;) {
    const Bytes ahead = input.peek(offset + kMaxHeaderBytes);
    const std::optional<ChunkHeader> header = parseHeader(ahead.subspan(std::min(offset, ahead.size())));
    if (!header || header->type == ChunkType::kSync || offset + header->chunkBytes() > kMaxLookAheadBytes) return {};
    if (isVideo(header->type)) {
      const Bytes all = input.peek(offset + header->chunkBytes());
      return all.size() < offset + header->chunkBytes() ? Bytes() : all.subspan(offset, toSize(header->chunkBytes()));
    }
    offset += toSize(header->chunkBytes());
  }
}

}  // namespace

bool Corrector::spend(uint64_t bytes) {
  constexpr uint64_t kCallCostBytes = 256;  // the fixed cost of a hash, as a number of bytes
  budget_ -= std::min(budget_, bytes + kCallCostBytes);
  return budget_ > 0;
}

bool Corrector::passes(Bytes chunk, const ChunkHeader& header, uint32_t link) {
  return spend(chunk.size()) && checkedChunk(chunk, header, link).has_value();
}

std::optional<ChunkBytes> Corrector::correct(ChunkInput& input, std::optional<uint32_t> link) {
  if (budget_ == 0) return std::nullopt;
  const std::optional<ChunkHeader> header = parseHeader(input.peek(kMaxHeaderBytes));
  if (header && !isCorrectable(header, link)) return std::nullopt;
  std::optional<ChunkBytes> chunk =
      header ? correctBody(input.peek(header->chunkBytes()), *header, link.value_or(0)) : correctHeader(input, link);
  return chunk || !link ? chunk : guessRepeats(input, *link);
}

std::optional<ChunkBytes> Corrector::correctHeader(ChunkInput& input, std::optional<uint32_t> link) {
  const Bytes damaged = input.peek(kMaxHeaderBytes);
  ChunkBytes start(damaged.data(), damaged.data() + std::min(damaged.size(), kMaxHeaderBytes));
  ChunkBytes chunk;
  const bool found = changeOneByte(start, 0, start.size(), false, [&] {
    const std::optional<ChunkHeader> header = spend(0) ? parseHeader(start) : std::nullopt;
    if (!isCorrectable(header, link) || input.peek(header->chunkBytes()).size() < header->chunkBytes()) return false;
    chunk.assign(input.buffered().data(), input.buffered().data() + header->chunkBytes());
    std::copy_n(start.begin(), header->headerBytes, chunk.begin());
    return passes(chunk, *header, link.value_or(0));
  });
  return found ? std::optional(chunk) : std::nullopt;
}

std::optional<ChunkBytes> Corrector::correctBody(Bytes damaged, const ChunkHeader& header, uint32_t link) {
  if (damaged.size() < header.chunkBytes() || passes(damaged, header, link)) return std::nullopt;
  ChunkBytes chunk(damaged.data(), damaged.data() + header.chunkBytes());
  const bool found = changeOneByte(chunk, header.headerBytes, chunk.size(), header.bodyBytes > kMaxBodyForByteSearch,
                                   [&] { return passes(chunk, header, link); });
  return found ? std::optional(chunk) : std::nullopt;
}

// At a steady frame rate, only the number of repeats is unknown. This tries each number, and knows the right one
// because its checksum is the link with which the next video chunk passes.
std::optional<ChunkBytes> Corrector::guessRepeats(ChunkInput& input, uint32_t link) {
  Bytes next;
  size_t nextOffset = 0;
  for (size_t count = 1; count <= kMaxFramesInChunk && spend(0); ++count) {
    FieldWriter body;
    TimeCoder::writeSteady(body, count);
    FieldWriter chunk;
    const uint32_t checksum = appendChunk(chunk, ChunkType::kRepeats, body.bytes(), {}, link);
    if (chunk.bytes().size() != nextOffset) {
      nextOffset = chunk.bytes().size();
      next = nextLinkedChunk(input, nextOffset);
    }
    if (!next.empty() && passes(next, *parseHeader(next), checksum)) {
      return ChunkBytes(chunk.bytes().begin(), chunk.bytes().end());
    }
  }
  return std::nullopt;
}

}  // namespace rdv::container
