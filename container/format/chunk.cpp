#include "container/format/chunk.h"

#include <xxhash.h>
#if defined(__x86_64__) && !defined(XXH_INLINE_ALL) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>  // the same hashes, with the widest vectors that the processor has
#endif

#include <algorithm>
#include <memory>
#include <new>

#include "core/error.h"
#include "core/limits.h"

namespace rdv::container {
namespace {

constexpr uint64_t kHeaderSeed = 0x7264762d6368756e;  // "rdv-chun" in ASCII
constexpr size_t kHeaderChecksumBytes = 3;
constexpr size_t kMaxLengthBytes = 5;
constexpr uint64_t kMiB = uint64_t{1} << 20;
constexpr uint64_t kMaxFrameFieldBytes = kMiB / 8;  // holds a digest and the longest list of times

uint64_t xxh3(Bytes bytes, uint64_t seed) { return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed); }

// Hashes the concatenation of the two spans without copying them together.
uint64_t xxh3(Bytes first, Bytes second, uint64_t seed) {
  if (second.empty()) return xxh3(first, seed);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset_withSeed(state.get(), seed);
  for (const Bytes part : {first, second}) XXH3_64bits_update(state.get(), part.data(), part.size());
  return XXH3_64bits_digest(state.get());
}

uint64_t bodySeed(const ChunkHeader& header, uint32_t link) { return header.hash + (isVideo(header.type) ? link : 0); }

}  // namespace

uint64_t maxBodyBytes(ChunkType type, uint64_t pictureBytes) {
  switch (type) {
    case ChunkType::kHead:
    case ChunkType::kSync:
      return 16 * kMiB;
    case ChunkType::kKey:
    case ChunkType::kDelta:
      return maxPacketBytes(pictureBytes) + kMaxFrameFieldBytes;
    case ChunkType::kRepeats:
      return kMaxFrameFieldBytes;
    case ChunkType::kClosing:
      return 1024 * kMiB;
    default:
      return 64 * kMiB;
  }
}

uint64_t chunkBytesWithoutMarker(uint64_t bodyBytes) {
  FieldWriter length;
  length.varint(bodyBytes);
  return 1 + length.bytes().size() + kHeaderChecksumBytes + bodyBytes + kChecksumBytes;
}

std::optional<ChunkHeader> parseHeader(Bytes bytes) {
  if (bytes.empty() || bytes[0] == 0) return std::nullopt;
  ChunkHeader header{.type = ChunkType{bytes[0]}};
  if (bytes.size() < headerPeekBytes(header.type)) return std::nullopt;
  size_t at = 1;
  if (header.type == ChunkType::kSync) {
    if (!std::ranges::equal(bytes.subspan(at, kMarker.size()), kMarker)) return std::nullopt;
    at += kMarker.size();
  }
  for (size_t group = 0;; ++group) {
    if (group == kMaxLengthBytes) return std::nullopt;
    const uint64_t byte = bytes[at++];
    if (group > 0 && byte == 0) return std::nullopt;  // only the shortest form of a varint is valid
    header.bodyBytes |= (byte & 0x7f) << (7 * group);
    if (byte < 0x80) break;
  }
  header.hash = xxh3(bytes.first(at), kHeaderSeed);
  header.headerBytes = at + kHeaderChecksumBytes;
  if (loadLittleEndian(bytes.subspan(at, kHeaderChecksumBytes)) != (header.hash & 0xffffff)) return std::nullopt;
  return header;
}

uint32_t bodyChecksum(const ChunkHeader& header, Bytes body, uint32_t link) {
  return static_cast<uint32_t>(xxh3(body, bodySeed(header, link)));
}

std::optional<Chunk> checkedChunk(Bytes bytes, const ChunkHeader& header, uint32_t link) {
  if (bytes.size() < header.chunkBytes()) return std::nullopt;
  const Bytes body = bytes.subspan(header.headerBytes, toSize(header.bodyBytes));
  const uint32_t checksum = bodyChecksum(header, body, link);
  if (checksum != loadLittleEndian(bytes.subspan(toSize(header.chunkBytes()) - kChecksumBytes, kChecksumBytes)))
    return std::nullopt;
  return Chunk{header, 0, body, checksum};
}

uint32_t beginChunk(FieldWriter& out, ChunkType type, Bytes fields, Bytes data, uint32_t link) {
  ChunkHeader header{.type = type, .bodyBytes = fields.size() + data.size()};
  const size_t start = out.bytes().size();
  out.fixed(static_cast<uint8_t>(type), 1);
  if (type == ChunkType::kSync) out.raw(kMarker);
  out.varint(header.bodyBytes);
  header.hash = xxh3(out.bytes().subspan(start), kHeaderSeed);
  out.fixed(header.hash, kHeaderChecksumBytes);
  out.raw(fields);
  return static_cast<uint32_t>(xxh3(fields, data, bodySeed(header, link)));
}

uint32_t appendChunk(FieldWriter& out, ChunkType type, Bytes fields, Bytes data, uint32_t link) {
  const uint32_t checksum = beginChunk(out, type, fields, data, link);
  out.raw(data);
  out.fixed(checksum, kChecksumBytes);
  return checksum;
}

uint64_t updateRunningChecksum(uint64_t previous, uint32_t checksum) {
  std::array<uint8_t, kChecksumBytes> bytes{};
  for (size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<uint8_t>(checksum >> (8 * i));
  return xxh3(bytes, previous);
}

}  // namespace rdv::container
