#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "core/picture/layout.h"
#include "core/runtime/runtime.h"

// Defines pictures in memory, for all layers. A PictureFormat gives the size and the pixel layout, a view points to
// pixels that something else owns, and a Picture owns its pixels.
namespace rdv {

// Rows of our own pictures are padded to a multiple of this many words, so that vector code reads whole tiles.
inline constexpr int kRowAlignment = 64;

struct PictureFormat {
  int width = 0;
  int height = 0;
  PixelLayout layout;

  [[nodiscard]] int planes() const { return static_cast<int>(layout.planes.size()); }
  [[nodiscard]] int planeWidth(int plane) const;  // in words
  [[nodiscard]] int planeHeight(int plane) const;
  [[nodiscard]] size_t rowBytes(int plane) const;

  // These describe the standard arrangement in memory, which is one block with plane after plane, and with padded rows.
  // All three are in bytes.
  [[nodiscard]] size_t stride(int plane) const;
  [[nodiscard]] uint64_t offset(int plane) const;
  // The largest picture has 2^32 bytes, which is more than a size_t holds on a 32-bit machine.
  [[nodiscard]] uint64_t bytes() const { return offset(planes()); }

  bool operator==(const PictureFormat&) const = default;
};

// Throws ErrorKind::kDamaged, with the cause, unless size and layout are within the limits.
void validate(const PictureFormat& format);
// Throws ErrorKind::kFailed, naming the limits, if the picture is too large for a new file.
void requireEncodable(const PictureFormat& format);
// Returns the error that requireEncodable throws.
Error pictureTooLarge(int64_t width, int64_t height);

// Points to the planes of a picture, which may have any strides. The strides are in bytes, and each row is aligned to
// its word size.
template <class Byte>
struct BasicPictureView {
  std::array<Byte*, kMaxPlanes> data{};
  std::array<ptrdiff_t, kMaxPlanes> stride{};

  [[nodiscard]] Byte* row(int plane, int y) const { return data[plane] + y * stride[plane]; }
  template <std::same_as<const uint8_t> ConstByte>
  operator BasicPictureView<ConstByte>() const {  // NOLINT(google-explicit-constructor): adds const, as a span does
    return {{data[0], data[1], data[2], data[3]}, stride};
  }
  bool operator==(const BasicPictureView&) const = default;
};
using PictureView = BasicPictureView<const uint8_t>;
using MutablePictureView = BasicPictureView<uint8_t>;

// Returns a view of a block of `format.bytes()` bytes in the standard arrangement, in host or device memory.
template <class Byte>
BasicPictureView<Byte> standardView(const PictureFormat& format, Byte* block) {
  BasicPictureView<Byte> view;
  for (int plane = 0; plane < format.planes(); ++plane) {
    view.data[plane] = block + format.offset(plane);
    view.stride[plane] = static_cast<ptrdiff_t>(format.stride(plane));
  }
  return view;
}

// Owns the pixels of one picture. They are in the standard arrangement, unless the caller supplies the block.
class Picture {
 public:
  explicit Picture(const PictureFormat& format, Allocator allocate = allocateHost)
      : block_(allocate(toSize(format.bytes()))), view_(standardView(format, block_.get())) {}
  Picture(Block block, const MutablePictureView& view) : block_(std::move(block)), view_(view) {}

  [[nodiscard]] PictureView view() const { return view_; }
  [[nodiscard]] const MutablePictureView& mutableView() { return view_; }

 private:
  Block block_;
  MutablePictureView view_;
};

// Both ignore the padding of rows.
void copyPixels(const PictureFormat& format, const PictureView& from, const MutablePictureView& to);
bool samePixels(const PictureFormat& format, const PictureView& a, const PictureView& b);

}  // namespace rdv
