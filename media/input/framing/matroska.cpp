// The walker for Matroska and WebM. A file is a tree of EBML elements, each with an ID and a size as variable-length
// integers. A step enters an element by returning the length of its header, or skips it by adding its size. FFmpeg
// itself reports truncation among the clusters, so the walker stops at the first one. It reads only the size of the
// segment, the crop of the first video track and the number of chapters.

#include <bit>

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

constexpr uint64_t kSegment = 0x18538067;
constexpr uint64_t kTracks = 0x1654ae6b;
constexpr uint64_t kTrackEntry = 0xae;
constexpr uint64_t kVideo = 0xe0;
constexpr uint64_t kChapters = 0x1043a770;
constexpr uint64_t kEdition = 0x45b9;
constexpr uint64_t kChapter = 0xb6;
constexpr uint64_t kCluster = 0x1f43b675;
// These are the IDs of PixelCropTop, PixelCropBottom, PixelCropLeft and PixelCropRight.
constexpr std::array<uint64_t, 4> kCropEdges{0x54bb, 0x54aa, 0x54cc, 0x54dd};

// The first byte of an EBML number has one leading zero for each further byte.
int vintBytes(uint8_t firstByte) { return std::countl_zero(firstByte) + 1; }

class MatroskaWalker final : public Walker {
 public:
  uint64_t step(ByteView element, uint64_t offset, ContainerInfo& info) override {
    const int idBytes = vintBytes(element[0]);
    const int sizeBytes = vintBytes(element[idBytes]);
    if (idBytes > 4 || sizeBytes > 8) return kStop;
    const uint64_t id = element.bigEndian(0, idBytes);
    // The 1 bit that ends the leading zeros is not part of a size. A size of all ones means that it is unknown.
    const uint64_t markerBit = uint64_t{1} << (7 * sizeBytes);
    const uint64_t size = element.bigEndian(idBytes, sizeBytes) ^ markerBit;
    const int headerBytes = idBytes + sizeBytes;
    if (id == kCluster) return kStop;
    if (id == kTrackEntry && foundVideo_) return headerBytes + size;
    if (id == kChapter) ++info.chapters;
    if (id == kChapters || id == kEdition || id == kChapter) return headerBytes;
    const bool sizeIsKnown = size != markerBit - 1;
    if (id == kSegment && sizeIsKnown) statedEnd_ = offset + headerBytes + size;
    foundVideo_ = foundVideo_ || id == kVideo;
    if (id == kSegment || id == kTracks || id == kTrackEntry || id == kVideo) return headerBytes;
    for (size_t edge = 0; edge < kCropEdges.size(); ++edge) {
      if (id != kCropEdges[edge] || size > 8) continue;
      info.crop[edge] = static_cast<uint32_t>(element.bigEndian(headerBytes, static_cast<int>(size)));
    }
    return headerBytes + size;
  }

  [[nodiscard]] bool inHeaders() const override { return true; }
  [[nodiscard]] std::optional<std::string> missingPart(uint64_t size) const override {
    return statedEnd_ > size ? std::optional(describeMissingBytes(statedEnd_, size)) : std::nullopt;
  }

 private:
  uint64_t statedEnd_ = 0;
  bool foundVideo_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeMatroskaWalker(ByteView start) {
  return start.has(0, "\x1a\x45\xdf\xa3") ? std::make_unique<MatroskaWalker>() : nullptr;
}

}  // namespace rdv::framing
