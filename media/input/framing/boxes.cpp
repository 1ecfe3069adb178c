#include "media/input/framing/boxes.h"

#include <cmath>

namespace rdv::framing {
namespace {

// Returns the body of the box of that type that has `index` such boxes before it. The view is empty if there is none.
ByteView child(ByteView parent, std::string_view type, int index = 0) {
  for (ByteView rest = parent; rest.size() > 0;) {
    const BoxHeader header = boxHeaderOf(rest);
    if (header.size < header.headerBytes) break;
    if (header.type == type && index-- == 0) return rest.slice(header.headerBytes, header.size - header.headerBytes);
    rest = rest.slice(header.size);
  }
  return {};
}

// Version 1 of a box has times of 64 bits.
int timeBytes(ByteView body) { return body[0] == 1 ? 8 : 4; }

double fractionAt(ByteView body, uint64_t at) {
  return static_cast<int32_t>(body.bigEndian(at, 4)) / static_cast<double>(body.bigEndian(at + 4, 4));
}

// Returns the pixels before and after an aperture whose centre lies `offset` from that of the picture.
std::optional<std::pair<uint32_t, uint32_t>> marginsOf(uint64_t size, double aperture, double offset) {
  const auto pixels = static_cast<double>(size);
  const double before = std::floor((pixels - aperture) / 2 + offset);
  const double after = std::ceil((pixels - aperture) / 2 - offset);
  if (!(before >= 0 && after >= 0 && before + after < pixels)) return std::nullopt;
  return std::pair(static_cast<uint32_t>(before), static_cast<uint32_t>(after));
}

}  // namespace

BoxHeader boxHeaderOf(ByteView box) {
  const bool large = box.bigEndian(0, 4) == 1;
  return {box.slice(4, 4).text(), large ? 16U : 8U, large ? box.bigEndian(8, 8) : box.bigEndian(0, 4)};
}

MovieBox::MovieBox(ByteView box) : body_(child(box, "moov")) {}

uint64_t MovieBox::timeScale() const {
  const ByteView header = child(body_, "mvhd");
  return header.bigEndian(4 + 2 * timeBytes(header), 4);
}

bool MovieBox::fragmented() const { return child(body_, "mvex").size() > 0; }

double MovieBox::fragmentedSeconds() const {
  const ByteView header = child(child(body_, "mvex"), "mehd");
  const uint64_t ticks = header.bigEndian(4, timeBytes(header));
  const bool known = timeScale() > 0 && ticks != UINT32_MAX && ticks != UINT64_MAX;
  return known ? static_cast<double>(ticks) / static_cast<double>(timeScale()) : 0;
}

std::vector<Edit> MovieBox::edits(int track) const {
  const ByteView list = child(child(child(body_, "trak", track), "edts"), "elst");
  const int width = timeBytes(list);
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
  ByteView descriptions = child(body_, "trak", track);
  for (const std::string_view type : {"mdia", "minf", "stbl", "stsd"}) descriptions = child(descriptions, type);
  const ByteView entry = descriptions.slice(8, descriptions.bigEndian(8, 4));
  const ByteView aperture = child(entry.slice(kVisualSampleEntryBytes), "clap");
  const auto sides = marginsOf(entry.bigEndian(32, 2), fractionAt(aperture, 0), fractionAt(aperture, 16));
  const auto ends = marginsOf(entry.bigEndian(34, 2), fractionAt(aperture, 8), fractionAt(aperture, 24));
  return sides && ends ? Crop{ends->first, ends->second, sides->first, sides->second} : Crop{};
}

}  // namespace rdv::framing
