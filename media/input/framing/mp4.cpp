// The walker for MP4 and MOV. A file is a list of boxes. In an unfragmented file the size of the "mdat" box does not
// matter here, because SourceDemuxer checks the sample tables, which tell exactly whether anything is missing. In a
// fragmented file each "moof" box needs a complete "mdat" box after it.

#include "media/input/framing/boxes.h"
#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

// Phones append data of their own to a file, so a box of any other type proves nothing.
constexpr auto kTopLevelTypes = std::to_array<std::string_view>(
    {"ftyp", "styp", "moov", "mdat", "moof", "mfra", "sidx", "free", "skip", "wide", "pnot", "meta", "uuid"});

bool isTopLevel(const BoxHeader& box) { return std::ranges::count(kTopLevelTypes, box.type) > 0; }

class Mp4Walker final : public Walker {
 public:
  [[nodiscard]] size_t bytesNeeded(ByteView header) const override {
    constexpr uint64_t kMaxBoxBytes = 256 << 20;
    const BoxHeader box = parseBoxHeader(header);
    const bool read = (box.type == "moov" && !hasMovie_) || box.type == "sidx";
    return read && box.size <= kMaxBoxBytes ? box.size : 0;
  }

  uint64_t step(ByteView record, uint64_t offset, ContainerInfo& info) override {
    const BoxHeader box = parseBoxHeader(record);
    if (record.size() < box.headerBytes) {
      mayEndInside_ = !fragmented_;
      return box.headerBytes;
    }
    if (box.type == "moov" && !hasMovie_) {
      const std::span<const uint8_t> bytes = record.slice(0, box.size).bytes();
      if (bytes.size() == box.size) info.movieBox.assign(bytes.begin(), bytes.end());
      hasMovie_ = true;
    }
    if (box.type == "sidx") readSegmentIndex(record.slice(0, box.size).slice(box.headerBytes), offset + box.size);
    fragmented_ = fragmented_ || box.type == "moof";
    awaitsMediaData_ = box.type == "moof" || (awaitsMediaData_ && box.type != "mdat");
    mayEndInside_ = !isTopLevel(box) || (box.type == "mdat" && !fragmented_);
    return box.size < box.headerBytes ? kStop : box.size;
  }

  [[nodiscard]] bool inHeaders() const override { return !hasMovie_; }
  [[nodiscard]] bool mayEndInsideRecord() const override { return mayEndInside_; }
  [[nodiscard]] std::optional<std::string> missingPart(uint64_t size) const override {
    if (awaitsMediaData_) return "the samples of its last fragment";
    return indexedEnd_ > size ? std::optional("fragments that its index lists") : std::nullopt;
  }

 private:
  // A segment index lists the sizes of the fragments that follow it.
  void readSegmentIndex(ByteView body, uint64_t boxEnd) {
    constexpr uint64_t kEntryBytes = 12;
    // The version sets the width of two fields after the first 12 bytes, of which the second is the offset of the first
    // fragment. Two reserved bytes and a 16-bit count follow, and each entry starts with a flag bit and a 31-bit size.
    const int width = body[0] == 0 ? 4 : 8;
    uint64_t end = boxEnd + body.bigEndian(12 + width, width);
    const ByteView entries = body.slice(16 + 2 * width, kEntryBytes * body.bigEndian(14 + 2 * width, 2));
    for (uint64_t at = 0; at < entries.size(); at += kEntryBytes) end += entries.bigEndian(at, 4) & 0x7fffffff;
    indexedEnd_ = std::max(indexedEnd_, end);
  }

  uint64_t indexedEnd_ = 0;
  bool hasMovie_ = false;
  bool fragmented_ = false;
  bool awaitsMediaData_ = false;
  bool mayEndInside_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeMp4Walker(ByteView start) {
  return isTopLevel(parseBoxHeader(start)) ? std::make_unique<Mp4Walker>() : nullptr;
}

}  // namespace rdv::framing
