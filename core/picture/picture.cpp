#include "core/picture/picture.h"

#include <fmt/core.h>

#include <cstring>

#include "core/error.h"

namespace rdv {
namespace {

int subsampled(int size, int shift) { return (size + (1 << shift) - 1) >> shift; }

}  // namespace

int PictureFormat::planeWidth(int plane) const {
  return layout.planes[plane].palette ? kPaletteEntries : subsampled(width, layout.planes[plane].shiftX);
}

int PictureFormat::planeHeight(int plane) const {
  return layout.planes[plane].palette ? 1 : subsampled(height, layout.planes[plane].shiftY);
}

size_t PictureFormat::rowBytes(int plane) const {
  return static_cast<size_t>(planeWidth(plane)) * layout.planes[plane].wordBytes;
}

size_t PictureFormat::stride(int plane) const {
  const size_t words = (static_cast<size_t>(planeWidth(plane)) + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  return words * layout.planes[plane].wordBytes;
}

uint64_t PictureFormat::offset(int plane) const {
  uint64_t total = 0;
  for (int before = 0; before < plane; ++before) total += uint64_t{stride(before)} * planeHeight(before);
  return total;
}

void validate(const PictureFormat& format) {
  if (format.width < 1 || format.height < 1 || format.width > kMaxSide || format.height > kMaxSide) {
    throw Error(ErrorKind::kDamaged, fmt::format("a picture of {}x{} is outside the limit of 1 to {} pixels a side",
                                                 format.width, format.height, kMaxSide));
  }
  validate(format.layout);
}

Error pictureTooLarge(int64_t width, int64_t height) {
  return {ErrorKind::kFailed,
          fmt::format("a picture of {}x{} is too large: the limits are {} pixels a side and {} pixels in "
                      "all, counted once in each plane of the pixel format",
                      width, height, kMaxSide, kMaxPixels)};
}

void requireEncodable(const PictureFormat& format) {
  int64_t words = 0;
  for (int plane = 0; plane < format.planes(); ++plane) {
    if (!format.layout.planes[plane].palette) words += int64_t{format.planeWidth(plane)} * format.planeHeight(plane);
  }
  // One word may hold several pixels.
  const int64_t pixels = std::max(words, int64_t{format.width} * format.height);
  if (std::max(format.width, format.height) > kMaxSide || pixels > kMaxPixels) {
    throw pictureTooLarge(format.width, format.height);
  }
}

void copyPixels(const PictureFormat& format, const PictureView& from, const MutablePictureView& to) {
  for (int plane = 0; plane < format.planes(); ++plane) {
    const size_t bytes = format.rowBytes(plane);
    for (int y = 0, rows = format.planeHeight(plane); y < rows; ++y) {
      std::memcpy(to.row(plane, y), from.row(plane, y), bytes);
    }
  }
}

bool samePixels(const PictureFormat& format, const PictureView& a, const PictureView& b) {
  for (int plane = 0; plane < format.planes(); ++plane) {
    const size_t bytes = format.rowBytes(plane);
    for (int y = 0, rows = format.planeHeight(plane); y < rows; ++y) {
      if (std::memcmp(a.row(plane, y), b.row(plane, y), bytes) != 0) return false;
    }
  }
  return true;
}

}  // namespace rdv
