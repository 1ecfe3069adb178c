// The walker for FLV. After a header of at least 9 bytes, a file is a list of tags. The header and each tag are
// followed by a 32-bit size. A tag starts with its type, a 24-bit data size, and a timestamp in milliseconds whose top
// byte comes last. A script tag at the start may state the size and duration of the file.

#include <bit>

#include "media/input/framing/walker.h"

namespace rdv::framing {
namespace {

using namespace std::string_view_literals;

constexpr uint64_t kTagHeaderBytes = 11;
constexpr int kAudioTag = 8;
constexpr int kVideoTag = 9;
constexpr int kScriptTag = 18;

// Returns the double that follows a key in the script's AMF data, or 0. `key` includes its length and the value's type
// byte.
double numberAfter(ByteView script, std::string_view key) {
  const size_t found = script.text().find(key);
  return found == std::string_view::npos ? 0 : std::bit_cast<double>(script.bigEndian(found + key.size(), 8));
}

class FlvWalker final : public Walker {
 public:
  [[nodiscard]] size_t bytesNeeded(ByteView header) const override {
    constexpr uint64_t kMaxScriptBytes = 64 << 10;
    return header[0] == kScriptTag ? std::min(kTagHeaderBytes + header.bigEndian(1, 3), kMaxScriptBytes) : 0;
  }

  uint64_t step(ByteView record, uint64_t /*offset*/, ContainerInfo& /*info*/) override {
    sizeComesNext_ = !sizeComesNext_;
    if (!sizeComesNext_) return 4;
    if (record.has(0, "FLV")) return std::max<uint64_t>(9, record.bigEndian(5, 4));
    const int type = record[0] & 0x1f;
    const uint64_t length = kTagHeaderBytes + record.bigEndian(1, 3);
    if (type == kScriptTag) {
      readMetadata(record.slice(0, length));
    } else if (type == kAudioTag || type == kVideoTag) {
      StreamTimes& times = streamTimes_[type];
      const auto time = static_cast<double>(record.bigEndian(4, 3) | uint64_t{record[7]} << 24);
      times = {time, time + (time - times.last)};
      constexpr int kH264 = 7;
      constexpr int kEndOfSequence = 2;
      // The data starts with the codec's ID in its low four bits, and then H.264's packet type. The top bit marks
      // another layout.
      hasEndMark_ = type == kVideoTag && (record[11] & 0x8f) == kH264 && record[12] == kEndOfSequence;
    } else {
      return kStop;
    }
    return length;
  }

  [[nodiscard]] std::optional<std::string> missingPart(uint64_t size) const override {
    // The stated size is merely wrong if the video has its end mark, or every stream lasts as long as stated.
    const bool lastsAsStated = statedMilliseconds_ > 0 && std::ranges::all_of(streamTimes_, [&](const auto& entry) {
                                 return entry.second.end + 1 >= statedMilliseconds_;
                               });
    if (statedSize_ <= size || hasEndMark_ || lastsAsStated) return std::nullopt;
    return describeMissingBytes(statedSize_, size);
  }

 private:
  // Both times are in milliseconds. The latest tag is taken to last as long as the one before it.
  struct StreamTimes {
    double last = 0;
    double end = 0;
  };

  void readMetadata(ByteView script) {
    // The name is an AMF string, which starts with a type byte and a 16-bit length.
    if (!script.has(kTagHeaderBytes + 3, "onMetaData")) return;
    const double size = numberAfter(script, "\0\010filesize\0"sv);
    statedSize_ = size > 0 && size < 0x1p62 ? static_cast<uint64_t>(size) : 0;
    statedMilliseconds_ = 1000 * numberAfter(script, "\0\010duration\0"sv);
  }

  std::map<int, StreamTimes> streamTimes_;  // keyed by tag type
  uint64_t statedSize_ = 0;
  double statedMilliseconds_ = 0;
  bool sizeComesNext_ = false;
  bool hasEndMark_ = false;
};

}  // namespace

std::unique_ptr<Walker> makeFlvWalker(ByteView start) {
  return start.has(0, "FLV\x01") ? std::make_unique<FlvWalker>() : nullptr;
}

}  // namespace rdv::framing
