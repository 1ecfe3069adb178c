#include "media/input/framing/boxes.h"

#include <cmath>

namespace rdv::framing {
namespace {

// Returns the body of the child box of this type that has `index` such boxes before it, or an empty view.
ByteView findChild(ByteView parent, std::string_view type, int index = 0) {
  for (ByteView rest = parent; rest.size() > 0;) {
    const BoxHeader header = parseBoxHeader(rest);
    if (header.size < header.headerBytes) break;
    if (header.type == type && index-- == 0) return rest.slice(header.headerBytes, header.size - header.headerBytes);
    rest = rest.slice(header.size);
  }
  return {};
}

// Returns the width of a box's time fields. Its first byte is its version, and version 1 has 64-bit times.
int timeBytes(ByteView body) { return body[0] == 1 ? 8 : 4; }

// Reads a signed 32-bit numerator and its unsigned denominator.
double fractionAt(ByteView body, uint64_t at) {
  return static_cast<int32_t>(body.bigEndian(at, 4)) / static_cast<double>(body.bigEndian(at + 4, 4));
}

// Returns the pixels before and after an aperture whose centre lies `offset` from that of the picture.
std::optional<std::pair<uint32_t, uint32_t>> apertureMargins(uint64_t size, double aperture, double offset) {
  const auto pixels = static_cast<double>(size);
  const double before = std::floor((pixels - aperture) / 2 + offset);
  const double after = std::ceil((pixels - aperture) / 2 - offset);
  if (!(before >= 0 && after >= 0 && before + after < pixels)) return std::nullopt;
  return std::pair(static_cast<uint32_t>(before), static_cast<uint32_t>(after));
}

}  // namespace

BoxHeader parseBoxHeader(ByteView box) {
  // A box starts with a 32-bit size and its type. A size of 1 means that a 64-bit size follows.
  const bool large = box.bigEndian(0, 4) == 1;
  return {box.slice(4, 4).text(), large ? 16U : 8U, large ? box.bigEndian(8, 8) : box.bigEndian(0, 4)};
}

MovieBox::MovieBox(ByteView box) : body_(findChild(box, "moov")) {}

uint64_t MovieBox::timeScale() const {
  const ByteView header = findChild(body_, "mvhd");
  // The time scale follows the version and flags, and the times of creation and modification.
  return header.bigEndian(4 + 2 * timeBytes(header), 4);
}

bool MovieBox::fragmented() const { return findChild(body_, "mvex").size() > 0; }

double MovieBox::fragmentedSeconds() const {
  const ByteView header = findChild(findChild(body_, "mvex"), "mehd");
  const uint64_t ticks = header.bigEndian(4, timeBytes(header));
  const bool known = timeScale() > 0 && ticks != UINT32_MAX && ticks != UINT64_MAX;
  return known ? static_cast<double>(ticks) / static_cast<double>(timeScale()) : 0;
}

std::vector<Edit> MovieBox::edits(int track) const {
  const ByteView list = findChild(findChild(findChild(body_, "trak", track), "edts"), "elst");
  const int width = timeBytes(list);
  // After the version, the flags and a count, each entry has a duration, a media time and a 32-bit rate.
  const uint64_t entryBytes = 2 * width + 4;
  std::vector<Edit> edits;
  for (uint64_t at = 8; edits.size() < list.bigEndian(4, 4) && at + entryBytes <= list.size(); at += entryBytes) {
    const uint64_t time = list.bigEndian(at + width, width);
    edits.push_back({list.bigEndian(at, width), width == 8 ? static_cast<int64_t>(time) : static_cast<int32_t>(time)});
  }
  return edits;
}

Crop MovieBox::crop(int track) const {
  constexpr uint64_t kVisualSampleEntryBytes = 86;
  ByteView descriptions = findChild(body_, "trak", track);
  for (const std::string_view type : {"mdia", "minf", "stbl", "stsd"}) descriptions = findChild(descriptions, type);
  // The first sample entry follows 8 bytes of version, flags and count. It has the width at offset 32 and the height at
  // 34.
  const ByteView entry = descriptions.slice(8, descriptions.bigEndian(8, 4));
  // A "clap" box is four fractions: the width, the height, and the horizontal and vertical offsets.
  const ByteView aperture = findChild(entry.slice(kVisualSampleEntryBytes), "clap");
  const auto sides = apertureMargins(entry.bigEndian(32, 2), fractionAt(aperture, 0), fractionAt(aperture, 16));
  const auto ends = apertureMargins(entry.bigEndian(34, 2), fractionAt(aperture, 8), fractionAt(aperture, 24));
  return sides && ends ? Crop{ends->first, ends->second, sides->first, sides->second} : Crop{};
}

}  // namespace rdv::framing
