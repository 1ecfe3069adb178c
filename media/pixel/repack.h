#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/picture/picture.h"
#include "core/picture/samples.h"
#include "media/pixel/pixel_map.h"

// Repacking puts the same samples into another pixel format, for an encoder or a caller that lacks the stored one. It
// may look up a palette, turn grey into three equal colours, widen samples and repeat rows of chroma. All of those can
// be undone, which libswscale does not promise for its conversions.
namespace rdv {

// Returns the channel from which a repacking takes the samples for `role`, or null. Grey supplies red, green and blue.
const SampleChannel* findSourceChannel(const SampleChannels& channels, Role role);

// Returns whether the channels `from` can be repacked into the channels `to`.
bool canHoldExactly(const SampleChannels& to, const SampleChannels& from);

// Returns the layout's own pixel format if it is among the choices, or else the smallest of them that holds its samples
// exactly, or nothing.
std::optional<AVPixelFormat> bestRepacking(const PixelLayout& layout, std::span<const AVPixelFormat> choices);

// Turns stored pictures into FFmpeg's planes, in their own pixel format or in one that bestRepacking has chosen.
class Repacker {
 public:
  // The spare bits beside deep samples are cleared, since encoders expect that. With `keepSpareBits`, pictures that
  // stay in their own pixel format keep them.
  Repacker(const PictureFormat& from, AVPixelFormat to, bool keepSpareBits);

  void convert(const PictureView& picture, const MutablePictureView& planes);
  // Does the same without the pass over the padding, for a caller that never asks for `lostSpareBits`.
  void convertUnchecked(const PictureView& picture, const MutablePictureView& planes);
  // Returns the picture's own memory as FFmpeg's planes, if `convert` would only copy it.
  std::optional<PictureView> borrowAsPlanes(const PictureView& picture);
  // Returns whether padding has been dropped that was not the same throughout, and so may have meant something.
  [[nodiscard]] bool lostSpareBits() const { return lostSpareBits_; }

 private:
  void checkSpareBits(const PictureView& picture);

  PictureFormat from_;
  PixelMap map_;  // of the pixel format that is written
  PictureFormat to_;
  std::optional<Picture> repacked_;  // in `to_`; absent if the stored picture can be unpacked as it is
  bool keepsSpareBits_;
  bool lostSpareBits_ = false;
  // The padding of all later words is compared with that of each plane's first word.
  std::array<std::optional<uint32_t>, kMaxPlanes> firstWords_;
};

}  // namespace rdv
