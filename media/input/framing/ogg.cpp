// The walker for Ogg. A file is a list of pages, and the last page of each stream has an end flag. A page header has
// its flags at offset 5, the stream's serial number at 14, and the number of segments at 26. One length byte for each
// segment follows it.

#include <set>

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

constexpr size_t kPageHeaderBytes = 27;

class OggWalker final : public Walker {
 public:
  [[nodiscard]] size_t bytesNeeded(ByteView header) const override { return kPageHeaderBytes + header[26]; }

  uint64_t step(ByteView page, uint64_t /*offset*/, ContainerInfo& /*info*/) override {
    constexpr size_t kMaxOpenStreams = 1024;
    constexpr int kEndOfStream = 4;
    // FFmpeg searches for the next page after stray bytes, too.
    if (!page.mayStartWith("OggS")) return 1;
    const uint64_t stream = page.littleEndian(14, 4);
    if ((page[5] & kEndOfStream) != 0) {
      openStreams_.erase(stream);
    } else if (openStreams_.size() < kMaxOpenStreams) {
      openStreams_.insert(stream);
    }
    uint64_t length = kPageHeaderBytes + page[26];
    for (const uint8_t segmentBytes : page.slice(kPageHeaderBytes, page[26]).bytes()) length += segmentBytes;
    return length;
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t /*size*/) const override {
    return openStreams_.empty() ? std::nullopt : std::optional("the last page of a stream");
  }

 private:
  std::set<uint64_t> openStreams_;
};

}  // namespace

std::unique_ptr<Walker> makeOggWalker(ByteView start) {
  return start.has(0, "OggS") ? std::make_unique<OggWalker>() : nullptr;
}

}  // namespace rdv::framing
