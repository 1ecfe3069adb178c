#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "container/format/fields.h"
#include "core/signature.h"

// The framing of chunks, for the writer and for everything that reads them (docs/format/container.md, "Chunks"). A
// chunk is a type byte, a varint length, a 24-bit header checksum, the body and a 32-bit body checksum; both checksums
// are truncated XXH3 hashes. The header has its own so that a reader can trust the length before it reads the body, and
// can find the next chunk after damage. The checksums of a group's video chunks form a chain: each is seeded with the
// one before, its "link", so a frame that is out of place fails just as a damaged one does.
namespace rdv::container {

enum class ChunkType : uint8_t {
  kHead = 1,
  kSync = 2,
  kKey = 3,
  kDelta = 4,
  kRepeats = 5,
  kTrack = 6,
  kClosing = 7,
  kAttachment = 8,
  // These are optional, so a reader of version 1 skips them.
  kVideoProperties = 0xb1,
  kFrameSideData = 0xb2,
  kOmissions = 0xb3,
  kMarkList = 0xb4,
  kWallClock = 0xb5,
};

constexpr bool isOptional(ChunkType type) { return static_cast<uint8_t>(type) >= 0x80; }
constexpr bool isKnown(ChunkType type) {
  return type <= ChunkType::kAttachment || (type >= ChunkType::kVideoProperties && type <= ChunkType::kWallClock);
}
// Returns whether chunks of this type hold frames, and thus have a checksum that depends on the link.
constexpr bool isVideo(ChunkType type) { return type >= ChunkType::kKey && type <= ChunkType::kRepeats; }

// These bytes follow the type byte of a sync chunk, which makes it easy to search for.
inline constexpr std::array<uint8_t, 7> kMarker{'r', 'd', 'v', 0xb7, 0x5e, 0xc1, 0x9a};

inline constexpr size_t kChecksumBytes = 4;
// A body that is found by reading backwards ends with its own length.
inline constexpr size_t kTrailingLengthBytes = 4;

// Returns how many bytes parseHeader() needs. No header is longer (type 1, length 5, checksum 3) and no whole chunk is
// shorter (type 1, length 1, checksums 3 and 4), so a reader can wait for that many without stalling a live stream.
constexpr size_t headerPeekBytes(ChunkType type) { return 9 + (type == ChunkType::kSync ? kMarker.size() : 0); }
inline constexpr size_t kMaxHeaderBytes = headerPeekBytes(ChunkType::kSync);

// Returns the size limit for a body of this type. `pictureBytes` is the size of a picture in the current format.
uint64_t maxBodyBytes(ChunkType type, uint64_t pictureBytes);

// Returns the total size of a chunk with a body of this size, for any type but a sync chunk.
uint64_t chunkBytesWithoutMarker(uint64_t bodyBytes);

struct ChunkHeader {
  ChunkType type{};
  size_t headerBytes = 0;
  uint64_t bodyBytes = 0;
  uint64_t hash = 0;  // of type and length; it seeds the body's checksum

  [[nodiscard]] uint64_t chunkBytes() const { return headerBytes + bodyBytes + kChecksumBytes; }
};

struct Chunk {
  ChunkHeader header;
  uint64_t offset = 0;
  Bytes body;
  uint32_t checksum = 0;
};

// Returns the header at the start of `bytes`, or nothing if it is incomplete or invalid.
std::optional<ChunkHeader> parseHeader(Bytes bytes);

// Returns the checksum of a body. Only video chunks use `link`: for a key chunk it comes from the sync chunk, and for
// the others it is the checksum of the previous video chunk.
uint32_t bodyChecksum(const ChunkHeader& header, Bytes body, uint32_t link);

// Returns the chunk with this header that starts `bytes`, if it is complete and its checksum matches.
std::optional<Chunk> checkedChunk(Bytes bytes, const ChunkHeader& header, uint32_t link);

// Appends the header and `fields` of a chunk whose body is `fields` followed by `data`. Returns the body checksum,
// which the caller must write after `data`.
uint32_t beginChunk(FieldWriter& out, ChunkType type, Bytes fields, Bytes data, uint32_t link);

// Appends the whole of such a chunk, and returns its body checksum.
uint32_t appendChunk(FieldWriter& out, ChunkType type, Bytes fields, Bytes data, uint32_t link);

// Folds one chunk's checksum into the running checksum, which starts at 0 and is stored in the closing chunk.
uint64_t updateRunningChecksum(uint64_t previous, uint32_t checksum);

}  // namespace rdv::container
