#include "bindings/gstreamer/tracks/flac_frames.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace rdv::gst {
namespace {

using Bytes = std::span<const uint8_t>;

constexpr size_t kNumberOffset = 4;
constexpr size_t kFooterBytes = 2;

// The number of a frame or of its first sample is followed by an uncommon block size, an uncommon rate, and a checksum.
struct Header {
  int sizeCode = 0;
  size_t numberEnd = 0;
  size_t checksumOffset = 0;
};

std::optional<Header> parseHeader(Bytes frame) {
  if (frame.size() <= kNumberOffset) return std::nullopt;
  const int sizeCode = frame[2] >> 4;
  const int rateCode = frame[2] & 15;
  const size_t numberEnd = kNumberOffset + std::max(std::countl_one(frame[kNumberOffset]), 1);
  const size_t sizeBytes = sizeCode == 6 || sizeCode == 7 ? sizeCode - 5 : 0;
  const size_t rateBytes = rateCode == 12 ? 1 : rateCode > 12 ? 2 : 0;
  const Header header{sizeCode, numberEnd, numberEnd + sizeBytes + rateBytes};
  return header.checksumOffset + kFooterBytes < frame.size() ? std::optional(header) : std::nullopt;
}

// Both of FLAC's CRCs start at 0 and take the highest bit first.
template <class Word, Word Polynomial>
Word crcOf(Bytes bytes) {
  constexpr int kTopByte = 8 * (sizeof(Word) - 1);
  static constexpr auto kTable = [] {
    std::array<Word, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
      unsigned value = byte << kTopByte;
      for (int bit = 0; bit < 8; ++bit) value = value << 1 ^ ((value >> kTopByte & 0x80) != 0 ? Polynomial : 0);
      table[byte] = static_cast<Word>(value);
    }
    return table;
  }();
  Word crc = 0;
  for (const uint8_t byte : bytes) crc = static_cast<Word>(crc << 8 ^ kTable[crc >> kTopByte ^ byte]);
  return crc;
}

// The number is coded as in UTF-8, extended to 36 bits.
void appendNumber(std::vector<uint8_t>& bytes, uint64_t number) {
  number &= (uint64_t{1} << 36) - 1;
  const int following = number < 0x80 ? 0 : (static_cast<int>(std::bit_width(number)) - 2) / 5;
  const unsigned lengthMark = following == 0 ? 0 : 0xff80U >> following;
  bytes.push_back(static_cast<uint8_t>(lengthMark | number >> 6 * following));
  for (int i = following - 1; i >= 0; --i) bytes.push_back(static_cast<uint8_t>(0x80 | (number >> 6 * i & 0x3f)));
}

}  // namespace

int64_t flacSamples(Bytes frame) {
  const std::optional<Header> header = parseHeader(frame);
  if (!header) return 0;
  const int code = header->sizeCode;
  if (code >= 8) return 256 << (code - 8);
  if (code <= 5) return code <= 1 ? 192 * code : 576 << (code - 2);
  const Bytes size = frame.subspan(header->numberEnd);
  return (code == 6 ? size[0] : size[0] << 8 | size[1]) + 1;
}

std::vector<uint8_t> renumberFlacFrame(Bytes frame, uint64_t firstSample) {
  const std::optional<Header> header = parseHeader(frame);
  if (!header) return {frame.begin(), frame.end()};
  const auto crc16 = crcOf<uint16_t, 0x8005>;
  std::vector<uint8_t> result(frame.begin(), frame.begin() + kNumberOffset);
  const auto append = [&](size_t begin, size_t end) { result.insert(result.end(), &frame[begin], &frame[end]); };
  result[1] |= 1;  // The blocks may have any size, and the number counts samples.
  appendNumber(result, firstSample);
  append(header->numberEnd, header->checksumOffset);
  result.push_back(crcOf<uint8_t, 0x07>(result));
  append(header->checksumOffset + 1, frame.size() - kFooterBytes);
  // The CRC of an intact frame with its footer is 0. Mixing it in keeps a damaged frame recognisable.
  const int footer = crc16(result) ^ crc16(frame);
  result.push_back(static_cast<uint8_t>(footer >> 8));
  result.push_back(static_cast<uint8_t>(footer));
  return result;
}

}  // namespace rdv::gst
