#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "container/format/fields.h"
#include "core/signature.h"

// The framing of a chunk and its checksums, as in docs/format/container.md.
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
};

constexpr bool isOptional(ChunkType type) { return static_cast<uint8_t>(type) >= 0x80; }
constexpr bool isKnown(ChunkType type) {
  return type <= ChunkType::kAttachment || (type >= ChunkType::kVideoProperties && type <= ChunkType::kOmissions);
}
// Its checksum depends on the sync or video chunk before it, so it passes only in its own place.
constexpr bool isVideo(ChunkType type) { return type >= ChunkType::kKey && type <= ChunkType::kRepeats; }

// Follows the type byte of a sync chunk.
inline constexpr std::array<uint8_t, 7> kMarker{'r', 'd', 'v', 0xb7, 0x5e, 0xc1, 0x9a};

inline constexpr size_t kCheckBytes = 4;
// A body that is found by reading backwards ends with its own length.
inline constexpr size_t kTrailingLengthBytes = 4;

// No chunk is shorter than this and no header longer, so a reader can wait for it without stalling a live stream.
constexpr size_t headerWindow(ChunkType type) { return 9 + (type == ChunkType::kSync ? kMarker.size() : 0); }

// The most that a body of this type may hold. `pictureBytes` is of the current description.
uint64_t maxBodyBytes(ChunkType type, uint64_t pictureBytes);

// The whole size of a chunk without a marker.
uint64_t unmarkedChunkBytes(uint64_t bodyBytes);

struct ChunkHeader {
  ChunkType type{};
  size_t headerBytes = 0;
  uint64_t bodyBytes = 0;
  uint64_t hash = 0;  // of type and length; it seeds the body's checksum

  [[nodiscard]] uint64_t chunkBytes() const { return headerBytes + bodyBytes + kCheckBytes; }
};

struct Chunk {
  ChunkHeader header;
  uint64_t offset = 0;
  Bytes body;
  uint32_t check = 0;
};

// Nothing unless a whole, right header starts these bytes.
std::optional<ChunkHeader> parseHeader(Bytes bytes);

// `link` is the checksum of the last video chunk, or the link of a sync chunk since. Only video chunks use it.
uint32_t bodyCheck(const ChunkHeader& header, Bytes body, uint32_t link);

// Returns the chunk with this header that starts `bytes`, if all of it is there and its checksum holds.
std::optional<Chunk> checkedChunk(Bytes bytes, const ChunkHeader& header, uint32_t link);

// For a chunk whose body is `fields` and then `data`: appends all that comes before `data`, and returns the checksum,
// which goes after it.
uint32_t beginChunk(FieldWriter& out, ChunkType type, Bytes fields, Bytes data, uint32_t link);

// Likewise, but appends the whole chunk.
uint32_t appendChunk(FieldWriter& out, ChunkType type, Bytes fields, Bytes data, uint32_t link);

// Folds one more chunk into the check that the closing chunk holds. It starts at 0.
uint64_t runningCheck(uint64_t sofar, uint32_t check);

}  // namespace rdv::container
