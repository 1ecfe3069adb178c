#include "embed/array_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/picture/interleave.h"
#include "core/runtime/parallel.h"
#include "embed/plane_copier.h"
#include "gpu/pixels/pack.h"
#include "gpu/runtime/device.h"
#include "stream/rgb_converter.h"

namespace rdv::embed {
namespace {

// Returns the layout that docs/format/pixels.md gives to the frame's pixel format.
PixelLayout layoutOf(const ArrayFrame& frame) {
  using enum Role;
  const std::string& name = frame.pixelFormat;
  const std::optional<RgbLayout> rgb = findRgbLayout(name);
  if (!rgb && name != "gray") throw badValue(name, "rgb24, bgr24, rgba, bgra, rgb0, bgr0 or gray");
  if (const int channels = rgb ? rgb->pixelBytes : 1; frame.pixels.channels != channels) {
    throw Error(ErrorKind::kUsage, fmt::format("a pixel of {} has {} bytes, but those of the array have {}", name,
                                               channels, frame.pixels.channels));
  }
  if (!rgb) return {name, {PlaneLayout::of({{kLuma, 8}})}};
  const bool blueFirst = rgb->blueFirst || rgb->pixelBytes == 3;
  return {name,
          {PlaneLayout::of({{blueFirst ? kBlue : kRed, 8},
                            {kGreen, 8},
                            {blueFirst ? kRed : kBlue, 8},
                            {rgb->hasAlpha ? kAlpha : kPadding, 8}})}};
}

PictureFormat formatOf(const ArrayFrame& frame) {
  if (std::min(frame.width, frame.height) < 1) throw Error(ErrorKind::kUsage, "the frame has no pixels");
  if (std::max(frame.width, frame.height) > kMaxSide || frame.width * frame.height > kMaxPixels)
    throw Error(ErrorKind::kUsage, pictureTooLarge(frame.width, frame.height).cause());
  return {static_cast<int>(frame.width), static_cast<int>(frame.height), layoutOf(frame)};
}

// The usual arrangements of an array take SIMD routines, and all others the general rule.
void packRow(const PixelArray& pixels, int width, int y, uint8_t* row) {
  static const Interleaver kInterleaver = simdInterleaver();
  const uint8_t* first = pixels.data + y * pixels.rowStride;
  const ptrdiff_t step = pixels.channelStride;
  if (pixels.pixelStride == pixels.wordBytes() && pixels.channels != 3 && (pixels.channels == 1 || step == 1)) {
    std::memcpy(row, first, static_cast<size_t>(width) * pixels.channels);
  } else if (pixels.channels == 3 && pixels.pixelStride == 3 && std::abs(step) == 1) {
    kInterleaver.addPaddingByte(step < 0 ? first - 2 : first, step < 0, row, width);
  } else if (pixels.pixelStride == 1) {
    Interleaver::Rows rows{};
    for (int channel = 0; channel < pixels.channels; ++channel) rows.at(channel) = first + channel * step;
    kInterleaver.merge(rows, pixels.channels, row, width);
  } else {
    for (int x = 0; x < width; ++x) pixels.pack(x, y, row);
  }
}

}  // namespace

void writeArray(Recording& recording, const ArrayFrame& frame, const FrameTiming& timing) {
  const PictureFormat format = formatOf(frame);
  const PixelArray pixels = frame.pixelFormat == "rgb24" ? frame.pixels.withChannelsReversed() : frame.pixels;
  recording.prepare(format, frame.device);
  StreamItem item = recording.makeItem(timing);
  const Memory memory = frame.device && frame.device == recording.device() ? Memory::kDevice : Memory::kHost;
  const MutablePictureView& picture = recording.attachPicture(item, format, memory);
  if (memory == Memory::kDevice) {
    gpu::packPixels(pixels, format, picture);
  } else if (frame.device) {
    gpu::useDevice(*frame.device);
    Picture packed(format, gpu::allocateDevice);
    gpu::packPixels(pixels, format, packed.mutableView());
    copyPlanes({{{format.rowBytes(0), static_cast<size_t>(format.height)}}}, packed.view(), picture);
  } else {
    parallelCopy(format.height, format.bytes(), [&](size_t first, size_t end) {
      for (auto y = static_cast<int>(first); std::cmp_less(y, end); ++y)
        packRow(pixels, format.width, y, picture.row(0, y));
    });
  }
  recording.push(std::move(item));
}

}  // namespace rdv::embed
