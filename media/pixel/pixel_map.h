#pragma once

#include <vector>

#include "core/picture/picture.h"
#include "media/ffmpeg/av.h"

// Maps each bit of one of FFmpeg's pixel formats to its place in the stored layout (docs/format/pixels.md). All code
// that moves pixels between FFmpeg's frames and stored pictures follows such a map, so none is written for one format.
//
// FFmpeg's side is described with two terms. A cell is the run of bytes in one of FFmpeg's planes that belongs to one
// stored word: a pixel, or a group of pixels that share their chroma. A unit is one of the integers of 1, 2 or 4 bytes
// that a cell consists of, and is what a big-endian format swaps.
namespace rdv {

// A run of bits that has the same place in each cell of one of FFmpeg's planes.
struct BitField {
  Role role = Role::kPadding;
  int plane = 0;
  int cellBytes = 0;
  int position = 0;  // of the lowest bit, counted in the cell's little-endian form
  int bits = 0;
};

struct PixelMap {
  AVPixelFormat format = AV_PIX_FMT_NONE;
  int unitBytes = 1;  // large enough that no field straddles two units
  bool bigEndian = false;
  PixelLayout layout;
  // For each stored plane, this lists where its components come from. If the plane has one more component than there
  // are fields, the last is padding of zeros.
  std::vector<std::vector<BitField>> fields;
  std::vector<BitField> omitted;  // spare bits that the layout has no room for

  // A pixel of 9- or 10-bit 4:4:4 fits one word only without its spare bits, so they are omitted by default. `wide`
  // asks for the larger layout that keeps them, and changes nothing for other formats.
  static PixelMap of(AVPixelFormat format, bool wide = false);
  // Returns the map of a stored layout, which it finds by the pixel format's name in the layout. Throws
  // ErrorKind::kFailed if that pixel format is not stored in exactly this layout.
  static PixelMap of(const PixelLayout& layout);
};

}  // namespace rdv
