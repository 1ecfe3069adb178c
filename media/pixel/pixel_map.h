#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "core/picture.h"
#include "media/ffmpeg/av.h"

namespace rdv {

// Some bits of each cell of one of FFmpeg's planes. A cell holds what one of our words is made from.
struct BitField {
  Role role = Role::kPadding;
  int plane = 0;
  int step = 0;      // bytes in a cell
  int position = 0;  // of the lowest bit, counted in the cell's little-endian form
  int bits = 0;
};

// How the bytes of one of FFmpeg's pixel formats lie in our layout: see docs/format/pixels.md.
struct PixelMap {
  AVPixelFormat format = AV_PIX_FMT_NONE;
  int unitBytes = 1;  // the size of the integers in a cell; no field straddles two
  bool bigEndian = false;
  PixelLayout layout;
  // For each of our planes, the origin of each component. One more component than fields is padding of zeros.
  std::vector<std::vector<BitField>> fields;
  std::vector<BitField> omitted;  // spare bits that the layout has no room for

  // `wide` gives up one word for each pixel where that is the price of keeping the spare bits.
  static PixelMap of(AVPixelFormat format, bool wide = false);
  // Throws ErrorKind::kFailed unless the layout is one that its name leads to.
  static PixelMap of(const PixelLayout& layout);
};

MutablePictureView planesOf(const AVFrame& frame);

// In these, `planes` is in FFmpeg's arrangement, and `format` has the map's layout.
// The planes as a picture, if they need no conversion.
std::optional<PictureView> directView(const PixelMap& map, const PictureView& planes);
// The picture as planes, likewise.
std::optional<PictureView> directPlanes(const PixelMap& map, const PictureView& picture);
// Whether all omitted bits are 0.
bool fits(const PixelMap& map, const PictureFormat& format, const PictureView& planes);
// Sets a flag for each band of core/bands.h.
void findChangedBands(const PixelMap& map, const PictureFormat& format, const PictureView& planes,
                      const PictureView& planesBefore, std::span<uint8_t> changed);
// Given flags, it packs only those bands.
void pack(const PixelMap& map, const PictureFormat& format, const PictureView& planes, const MutablePictureView& to,
          std::span<const uint8_t> bands = {});
void unpack(const PixelMap& map, const PictureFormat& format, const PictureView& from,
            const MutablePictureView& planes);

}  // namespace rdv
