// Derives the stored layout from FFmpeg's descriptor of a pixel format, by the rules of docs/format/pixels.md. It lists
// the components in the stored order, finds the spare bits that none of them covers, and then deals both out to words
// of up to 32 bits, each of which becomes a plane. The result is written to files, so it must not change.

#include "media/pixel/pixel_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string_view>

#include "core/error.h"

namespace rdv {
namespace {

using enum Role;
using Fields = std::vector<BitField>;
constexpr int kWordBits = 32;

int totalBits(const Fields& fields) {
  return std::accumulate(fields.begin(), fields.end(), 0, [](int sum, const BitField& f) { return sum + f.bits; });
}

bool hasFlag(const AVPixFmtDescriptor& descriptor, uint64_t flag) { return (descriptor.flags & flag) != 0; }

// Handles the formats whose descriptors do not place their bits, or do so differently from one FFmpeg to the next.
// Their words are stored as they are. Returns false for any other format.
bool addSpecialFormat(PixelMap& map, const AVPixFmtDescriptor& descriptor) {
  const auto addVerbatim = [&](const PlaneLayout& plane) {
    Fields fields;
    for (const Component& c : plane.used()) {
      fields.push_back({c.role, static_cast<int>(map.fields.size()), plane.wordBytes, c.shift, c.bits});
    }
    map.layout.planes.push_back(plane);
    map.fields.push_back(fields);
  };
  if (hasFlag(descriptor, AV_PIX_FMT_FLAG_PAL)) {
    PlaneLayout palette = PlaneLayout::of({{kBlue, 8}, {kGreen, 8}, {kRed, 8}, {kAlpha, 8}});
    palette.palette = true;
    addVerbatim(PlaneLayout::of({{kIndex, 8}}));
    addVerbatim(palette);
  } else if (hasFlag(descriptor, AV_PIX_FMT_FLAG_BITSTREAM)) {
    // The step is in bits here: a byte holds eight pixels of 1 bit or two of 4.
    addVerbatim(PlaneLayout::of({{kOther, 8}}, descriptor.comp[0].step == 1 ? 3 : 1));
  } else if (hasFlag(descriptor, AV_PIX_FMT_FLAG_BAYER)) {
    addVerbatim(PlaneLayout::of({{kOther, 8 * descriptor.comp[0].step}}));
  } else if (map.format == AV_PIX_FMT_RGB8) {
    addVerbatim(PlaneLayout::of({{kBlue, 2}, {kGreen, 3}, {kRed, 3}}));
  } else if (map.format == AV_PIX_FMT_BGR8) {
    addVerbatim(PlaneLayout::of({{kRed, 3}, {kGreen, 3}, {kBlue, 2}}));
  }
  return !map.fields.empty();
}

// Returns the components in the stored order: blue, green, red, or Cb, luma, Cr, and then alpha.
Fields listComponents(const AVPixFmtDescriptor& descriptor) {
  using Order = std::vector<std::pair<int, Role>>;
  Order order = descriptor.nb_components < 3               ? Order{{0, kLuma}}
                : hasFlag(descriptor, AV_PIX_FMT_FLAG_RGB) ? Order{{2, kBlue}, {1, kGreen}, {0, kRed}}
                                                           : Order{{1, kCb}, {0, kLuma}, {2, kCr}};
  if (descriptor.nb_components % 2 == 0) order.emplace_back(descriptor.nb_components - 1, kAlpha);
  Fields fields;
  for (const auto& [index, role] : order) {
    const AVComponentDescriptor& c = descriptor.comp[index];
    fields.push_back({role, c.plane, c.step, 8 * c.offset + c.shift, c.depth});
  }
  return fields;
}

// A cell of packed 4:2:2 or 4:1:1 holds several pixels, but the descriptor lists the luma of only the first. This adds
// the others, and sorts all fields into memory order.
void addLumaOfGroup(Fields& fields) {
  const BitField luma = fields[1];
  const int cellBytes = fields[0].cellBytes;
  fields.erase(fields.begin() + 1);
  // The only format with cells of six bytes is uyyvyy411.
  const std::vector<int> offsets = cellBytes == 6 ? std::vector{0, 1, 3, 4} : std::vector{0, cellBytes / 2};
  for (const int offset : offsets) fields.push_back({kLuma, 0, cellBytes, luma.position + 8 * offset, luma.bits});
  std::ranges::sort(fields, {}, &BitField::position);
}

// Returns the runs of bits that no component covers. A run ends where its unit does.
Fields findSpareBits(const Fields& components, int unitBits) {
  Fields spare;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const auto first = std::ranges::find(components, plane, &BitField::plane);
    for (int bit = 0; first != components.end() && bit < 8 * first->cellBytes; ++bit) {
      const auto covers = [&](const BitField& f) {
        return f.plane == plane && bit >= f.position && bit < f.position + f.bits;
      };
      if (std::ranges::any_of(components, covers)) continue;
      const bool continues = bit % unitBits != 0 && !spare.empty() && spare.back().plane == plane &&
                             spare.back().position + spare.back().bits == bit;
      if (!continues) spare.push_back({kPadding, plane, first->cellBytes, bit, 0});
      ++spare.back().bits;
    }
  }
  return spare;
}

// Adds a plane whose word holds the fields. There are no words of three bytes, so those are padded to four.
void addPlane(PixelMap& map, const Fields& fields, int shiftX, int shiftY) {
  PlaneLayout plane = PlaneLayout::of({}, shiftX, shiftY);
  for (const BitField& field : fields) plane.append(field.role, field.bits);
  const int bits = totalBits(fields);
  if (bits > 16 && bits < kWordBits) plane.append(kPadding, kWordBits - bits);
  map.layout.planes.push_back(plane);
  map.fields.push_back(fields);
}

// Adds as many planes as it takes to store whole units: each component, followed by the spare bits of its unit. Units
// that are all spare come last. A component of more than 16 bits is stored as two halves.
void addUnits(PixelMap& map, const Fields& components, const Fields& spare, int shiftX, int shiftY) {
  const int unitBits = 8 * map.unitBytes;
  Fields ordered;
  for (const BitField& c : components) {
    ordered.push_back(c);
    if (c.bits > kMaxComponentBits) {
      ordered.back() = {kOther, c.plane, c.cellBytes, c.position, kMaxComponentBits};
      ordered.push_back({kOther, c.plane, c.cellBytes, c.position + kMaxComponentBits, c.bits - kMaxComponentBits});
    }
    std::ranges::copy_if(spare, std::back_inserter(ordered), [&](const BitField& f) {
      return f.plane == c.plane && f.position / unitBits == c.position / unitBits;
    });
  }
  std::ranges::copy_if(spare, std::back_inserter(ordered), [&](const BitField& f) { return f.bits == unitBits; });
  Fields word;
  for (const BitField& field : ordered) {
    word.push_back(field);
    if (totalBits(word) == kWordBits) addPlane(map, std::exchange(word, {}), shiftX, shiftY);
  }
  if (!word.empty()) addPlane(map, word, shiftX, shiftY);
}

// Handles the formats without subsampling. A colour pixel gets a single word where it fits one.
void addFullResolution(PixelMap& map, Fields components, const Fields& spare, bool onePlane, bool wide) {
  const bool colour = components.size() >= 3;
  const int cellBytes = components[0].cellBytes;
  if (colour && onePlane && cellBytes <= 4) {
    // Red stays first in a word that starts with it, since such frames can then be used without conversion.
    const bool startsWithRed = components[2].role == kRed && components[2].position == 0;
    if (cellBytes != 3 && startsWithRed) std::swap(components[0], components[2]);
    components.insert(components.end(), spare.begin(), spare.end());
    addPlane(map, components, 0, 0);
  } else if (colour && !wide && totalBits(components) <= kWordBits) {
    addPlane(map, components, 0, 0);
    map.omitted = spare;
  } else {
    addUnits(map, components, spare, 0, 0);
  }
}

void addByDescriptor(PixelMap& map, const AVPixFmtDescriptor& descriptor, bool wide) {
  Fields components = listComponents(descriptor);
  const int shiftX = descriptor.log2_chroma_w;
  const int shiftY = descriptor.log2_chroma_h;
  const bool onePlane = std::ranges::all_of(components, [](const BitField& f) { return f.plane == 0; });
  if (onePlane && shiftX > 0) addLumaOfGroup(components);
  for (const BitField& c : components) {
    const auto unitIndex = [&](int bit) { return bit / (8 * map.unitBytes); };
    while (unitIndex(c.position) != unitIndex(c.position + c.bits - 1)) map.unitBytes *= 2;
  }
  const Fields spare = findSpareBits(components, 8 * map.unitBytes);
  if (hasFlag(descriptor, AV_PIX_FMT_FLAG_FLOAT) || std::string_view(descriptor.name).starts_with("xyz")) {
    for (BitField& c : components) c.role = kOther;
  }
  if (shiftX == 0 && shiftY == 0) {
    addFullResolution(map, components, spare, onePlane, wide);
  } else if (onePlane) {
    addUnits(map, components, spare, shiftX, 0);
  } else {
    Fields lumaAndAlpha{components[1]};
    if (components.size() == 4) lumaAndAlpha.push_back(components[3]);
    addUnits(map, lumaAndAlpha, spare, 0, 0);
    addUnits(map, {components[0], components[2]}, spare, shiftX, shiftY);
  }
}

}  // namespace

PixelMap PixelMap::of(AVPixelFormat format, bool wide) {
  const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_get(format);
  if (descriptor == nullptr || hasFlag(*descriptor, AV_PIX_FMT_FLAG_HWACCEL) || descriptor->nb_components == 0) {
    throw Error(ErrorKind::kFailed, "the frames have no pixel format that can be read");
  }
  PixelMap map{
      .format = format, .bigEndian = hasFlag(*descriptor, AV_PIX_FMT_FLAG_BE), .layout = {descriptor->name, {}}};
  // A big-endian format is mapped like its little-endian counterpart. Both then have units of at least 16 bits.
  const AVPixelFormat otherEndian = av_pix_fmt_swap_endianness(format);
  if (otherEndian != AV_PIX_FMT_NONE) map.unitBytes = 2;
  if (map.bigEndian) descriptor = av_pix_fmt_desc_get(otherEndian);
  if (!addSpecialFormat(map, *descriptor)) addByDescriptor(map, *descriptor, wide);
  return map;
}

PixelMap PixelMap::of(const PixelLayout& layout) {
  for (const bool wide : {false, true}) {
    PixelMap map = of(av::pixelFormatNamed(layout.name), wide);
    if (map.layout == layout) return map;
  }
  throw Error(ErrorKind::kFailed, fmt::format("the stored pixel layout is not that of '{}'", layout.name));
}

}  // namespace rdv
