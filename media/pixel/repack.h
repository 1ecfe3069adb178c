#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/picture.h"
#include "media/pixel/pixel_map.h"

// Exact repacking: the same samples in another pixel format. A palette is looked up, grey may become three equal
// colours, samples may widen and chroma rows may be repeated, all of which can be undone.
namespace rdv {

// The format itself if it is among the choices, or else the smallest of them that holds its samples.
std::optional<AVPixelFormat> bestRepacking(const PixelLayout& layout, std::span<const AVPixelFormat> choices);

// Turns our pictures into FFmpeg's planes, in their own pixel format or in a repacking of it.
class Repacker {
 public:
  // With `keepSpareBits`, pictures that stay in their own format keep the bits above their samples. Encoders do not
  // expect any.
  Repacker(const PictureFormat& from, AVPixelFormat to, bool keepSpareBits);

  void convert(const PictureView& picture, const MutablePictureView& planes);
  // The picture itself as those planes, if converting would only copy it.
  std::optional<PictureView> passOn(const PictureView& picture);
  // Whether padding has been dropped that was not the same throughout, and so may have meant something.
  [[nodiscard]] bool lostSpareBits() const { return lostSpareBits_; }

 private:
  void watchSpareBits(const PictureView& picture);

  PictureFormat from_;
  PixelMap map_;
  PictureFormat to_;
  std::optional<Picture> between_;  // if the two layouts differ by more than their names
  bool keepsSpareBits_;
  bool lostSpareBits_ = false;
  std::array<std::optional<uint32_t>, kMaxPlanes> firstWords_;
};

}  // namespace rdv
