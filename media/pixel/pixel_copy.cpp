// Each stored plane is copied row by row, with the fastest of four methods that its fields allow. The last and most
// general one gathers and scatters bit fields: it loads a row of one unit, moves each of the unit's fields with a shift
// and a mask, and goes on to the next unit. Its inner loops thus run along a whole row, and can be vectorised.

#include "media/pixel/pixel_copy.h"

#include <algorithm>
#include <cstring>

#include "core/picture/change_map.h"
#include "core/picture/interleave.h"
#include "core/picture/words.h"
#include "media/pixel/pixel_map.h"

namespace rdv {
namespace {

enum class Method : uint8_t {
  kCopy,           // the cells are the stored words, as in bgr0
  kSeparateBytes,  // each component has a plane of bytes, as in gbrp
  kThreeBytes,     // a cell has three bytes, as in rgb24
  kBitFields,      // anything else
};

Method chooseMethod(const PixelMap& map, int plane) {
  const std::vector<BitField>& fields = map.fields[plane];
  const PlaneLayout& layout = map.layout.planes[plane];
  bool sameBits = !map.bigEndian && fields.size() == layout.count;
  for (size_t c = 0; c < fields.size(); ++c) {
    sameBits = sameBits && fields[c].plane == fields[0].plane && fields[c].cellBytes == layout.wordBytes &&
               fields[c].position == layout.components[c].shift;
  }
  if (sameBits) return Method::kCopy;
  if (std::ranges::all_of(fields, [](const BitField& f) { return f.cellBytes == 1; })) return Method::kSeparateBytes;
  if (fields[0].cellBytes == 3 && fields[1].position == 8) return Method::kThreeBytes;
  return Method::kBitFields;
}

// Describes one unit of a cell, and how its fields move to their places in the stored word.
struct Unit {
  struct Move {
    int unitShift = 0;
    int wordShift = 0;
    uint32_t mask = 0;
  };
  int plane = 0;
  int offset = 0;  // in bytes, from the start of the cell
  WordSpacing spacing;
  std::vector<Move> moves;
};

// The fields fill the stored word in their order, from bit 0 up.
std::vector<Unit> groupIntoUnits(const PixelMap& map, std::span<const BitField> fields) {
  const int unitBits = 8 * map.unitBytes;
  std::vector<Unit> units;
  int shift = 0;
  for (const BitField& field : fields) {
    const int offset = field.position / unitBits * map.unitBytes;
    auto unit =
        std::ranges::find_if(units, [&](const Unit& u) { return u.plane == field.plane && u.offset == offset; });
    if (unit == units.end()) {
      const WordSpacing spacing{map.unitBytes, static_cast<size_t>(field.cellBytes), map.bigEndian};
      unit = units.insert(unit, {field.plane, offset, spacing, {}});
    }
    unit->moves.push_back({field.position % unitBits, shift, (uint32_t{1} << field.bits) - 1});
    shift += field.bits;
  }
  return units;
}

// Builds the stored words of row y from FFmpeg's planes.
void gather(const std::vector<Unit>& units, const PictureView& planes, int y, std::vector<uint32_t>& scratch,
            std::vector<uint32_t>& words) {
  std::ranges::fill(words, 0);
  for (const Unit& unit : units) {
    loadWords(planes.row(unit.plane, y) + unit.offset, unit.spacing, scratch);
    for (const Unit::Move move : unit.moves) {
      for (size_t x = 0; x < words.size(); ++x)
        words[x] |= (scratch[x] >> move.unitShift & move.mask) << move.wordShift;
    }
  }
}

// Writes the stored words of row y to FFmpeg's planes.
void scatter(const std::vector<Unit>& units, const std::vector<uint32_t>& words, std::vector<uint32_t>& scratch,
             const MutablePictureView& planes, int y) {
  for (const Unit& unit : units) {
    std::ranges::fill(scratch, 0);
    for (const Unit::Move move : unit.moves) {
      for (size_t x = 0; x < words.size(); ++x)
        scratch[x] |= (words[x] >> move.wordShift & move.mask) << move.unitShift;
    }
    storeWords(scratch, unit.spacing, planes.row(unit.plane, y) + unit.offset);
  }
}

// Packs or unpacks rows of `width` words of one stored plane. It has scratch memory, so each thread needs its own.
class PlaneCopier {
 public:
  PlaneCopier(const PixelMap& map, int plane, int width)
      : fields_(map.fields[plane]),
        method_(chooseMethod(map, plane)),
        width_(width),
        spacing_(WordSpacing::dense(map.layout.planes[plane].wordBytes)) {
    if (method_ != Method::kBitFields) return;
    units_ = groupIntoUnits(map, fields_);
    // A unit that holds only spare bits is not stored, but unpacking must still fill it with zeros.
    for (const BitField& field : map.omitted) {
      if (field.bits < 8 * map.unitBytes) continue;
      units_.push_back(groupIntoUnits(map, std::span(&field, 1)).front());
      units_.back().moves.clear();
    }
    words_.resize(width_);
    scratch_.resize(width_);
  }

  void pack(const PictureView& planes, int y, uint8_t* row) {
    const auto rows = fieldRows(planes, y);
    if (method_ == Method::kCopy) {
      std::memcpy(row, rows[0], width_ * spacing_.step);
    } else if (method_ == Method::kSeparateBytes) {
      interleaver_.merge(rows, static_cast<int>(fields_.size()), row, width_);
    } else if (method_ == Method::kThreeBytes) {
      interleaver_.addPaddingByte(rows[0], reversesBytes(), row, width_);
    } else {
      gather(units_, planes, y, scratch_, words_);
      storeWords(words_, spacing_, row);
    }
  }

  void unpack(const uint8_t* row, const MutablePictureView& planes, int y) {
    const auto rows = fieldRows(planes, y);
    if (method_ == Method::kCopy) {
      std::memcpy(rows[0], row, width_ * spacing_.step);
    } else if (method_ == Method::kSeparateBytes) {
      interleaver_.split(row, rows, static_cast<int>(fields_.size()), width_);
    } else if (method_ == Method::kThreeBytes) {
      interleaver_.dropPaddingByte(row, reversesBytes(), rows[0], width_);
    } else {
      loadWords(row, spacing_, words_);
      scatter(units_, words_, scratch_, planes, y);
    }
  }

 private:
  // Returns whether a cell of three bytes has its components in the opposite order to the stored word. That is so for
  // rgb24, since the word starts with blue.
  [[nodiscard]] bool reversesBytes() const { return fields_[0].position != 0; }

  // Returns, for each field, row y of the plane of FFmpeg that holds it.
  template <class Byte>
  [[nodiscard]] std::array<Byte*, kMaxComponents> fieldRows(const BasicPictureView<Byte>& planes, int y) const {
    std::array<Byte*, kMaxComponents> rows{};
    for (size_t c = 0; c < fields_.size(); ++c) rows[c] = planes.row(fields_[c].plane, y);
    return rows;
  }

  std::span<const BitField> fields_;
  Method method_;
  size_t width_;
  WordSpacing spacing_;
  Interleaver interleaver_ = simdInterleaver();
  std::vector<Unit> units_;
  std::vector<uint32_t> words_;
  std::vector<uint32_t> scratch_;
};

// Calls `copy` in parallel for each row of each plane in the regions, or in the whole picture if there are none. It
// passes the planes with their left edge moved to the region's, the row's number, and the start of its stored words.
template <class PlaneByte, class StoredByte, class Copy>
void forEachRow(const PixelMap& map, const PictureFormat& format, std::span<const Region> regions,
                const BasicPictureView<PlaneByte>& planes, const BasicPictureView<StoredByte>& stored,
                const Copy& copy) {
  const Region whole = wholePicture(format);
  forEachStrip(format, regions.empty() ? std::span(&whole, 1) : regions, [&](int plane, const Region& words) {
    PlaneCopier copier(map, plane, words.width);
    BasicPictureView<PlaneByte> moved = planes;
    for (const BitField& field : map.fields[plane])
      moved.data[field.plane] = planes.data[field.plane] + words.x * field.cellBytes;
    for (int y = words.y; y < words.y + words.height; ++y)
      copy(copier, moved, y, stored.row(plane, y) + words.x * map.layout.planes[plane].wordBytes);
  });
}

}  // namespace

MutablePictureView framePlanes(const AVFrame& frame) {
  MutablePictureView planes;
  std::copy_n(frame.data, kMaxPlanes, planes.data.begin());
  std::copy_n(frame.linesize, kMaxPlanes, planes.stride.begin());
  return planes;
}

std::optional<PictureView> viewAsPicture(const PixelMap& map, const PictureView& planes) {
  PictureView view;
  for (int plane = 0; plane < std::ssize(map.fields); ++plane) {
    const PlaneLayout& layout = map.layout.planes[plane];
    const int sourcePlane = map.fields[plane][0].plane;
    view.data[plane] = planes.data[sourcePlane];
    view.stride[plane] = layout.palette ? AVPALETTE_SIZE : planes.stride[sourcePlane];
    const bool aligned = (std::bit_cast<intptr_t>(view.data[plane]) | view.stride[plane]) % layout.wordBytes == 0;
    if (chooseMethod(map, plane) != Method::kCopy || !aligned || view.stride[plane] <= 0) return std::nullopt;
  }
  return view;
}

std::optional<PictureView> viewAsPlanes(const PixelMap& map, const PictureView& picture) {
  PictureView planes;
  for (int plane = 0; plane < std::ssize(map.fields); ++plane) {
    const int sourcePlane = map.fields[plane][0].plane;
    planes.data[sourcePlane] = picture.data[plane];
    planes.stride[sourcePlane] = picture.stride[plane];
  }
  return viewAsPicture(map, planes) ? std::optional(planes) : std::nullopt;
}

bool fitsLayout(const PixelMap& map, const PictureFormat& format, const PictureView& planes) {
  if (map.omitted.empty()) return true;
  std::vector<uint32_t> words(format.width);
  std::vector<uint32_t> scratch(format.width);
  for (const BitField& field : map.omitted) {
    const std::vector<Unit> units = groupIntoUnits(map, std::span(&field, 1));
    for (int y = 0; y < format.height; ++y) {
      gather(units, planes, y, scratch, words);
      if (std::ranges::any_of(words, [](uint32_t word) { return word != 0; })) return false;
    }
  }
  return true;
}

void pack(const PixelMap& map, const PictureFormat& format, const PictureView& planes, const MutablePictureView& to,
          std::span<const Region> regions) {
  forEachRow(map, format, regions, planes, to,
             [](PlaneCopier& copier, const PictureView& moved, int y, uint8_t* row) { copier.pack(moved, y, row); });
}

void unpack(const PixelMap& map, const PictureFormat& format, const PictureView& from,
            const MutablePictureView& planes) {
  forEachRow(map, format, {}, planes, from,
             [](PlaneCopier& copier, const MutablePictureView& moved, int y, const uint8_t* row) {
               copier.unpack(row, moved, y);
             });
}

}  // namespace rdv
