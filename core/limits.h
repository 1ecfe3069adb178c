#pragma once

#include <cstddef>
#include <cstdint>

// The limits on pictures, packets and memory. Readers check a file against them before they allocate anything for it.
namespace rdv {

inline constexpr int kMaxSide = 16384;  // the largest width or height, in pixels
// The most pixels that a new picture may have, counted once in each plane. FFmpeg can export such a picture, and it
// decodes within the default memory limit. The format allows larger ones, and old files may have them.
inline constexpr int64_t kMaxPixels = int64_t{1} << 27;
inline constexpr int kMaxPlanes = 4;
inline constexpr int kMaxComponents = 4;  // in one plane's word
inline constexpr int kMaxComponentBits = 16;
// The size of the largest picture that the format allows: four planes of 32-bit words.
inline constexpr uint64_t kMaxPictureBytes = uint64_t{kMaxSide} * kMaxSide * kMaxPlanes * 4;
inline constexpr int kPaletteEntries = 256;

// A decoder may allocate this many bytes for pictures, unless the user allows more.
inline constexpr uint64_t kDefaultMaxMemory = uint64_t{4} << 30;

// Returns a bound on the size of any codec's packet, for a picture that takes `pictureBytes` in memory.
constexpr uint64_t maxPacketBytes(uint64_t pictureBytes) { return 2 * pictureBytes + (uint64_t{4} << 20); }

}  // namespace rdv
