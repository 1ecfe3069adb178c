#include "stream/rgb/fast_rows.h"

#include "core/picture/interleave.h"
#include "stream/rgb/row_routines.h"

namespace rdv {
namespace {

using enum Role;

RgbRowConverter makeRgbConverter(const PixelLayout& stored, RgbLayout layout) {
  const bool reverse = (stored.planes[0].components[0].role == kBlue) != layout.blueFirst;
  const bool opaque = !stored.has(kAlpha) || !layout.hasAlpha;
  return [=, dropFourthBytes = simdInterleaver().dropPaddingByte, copyWords = simdRgbRowRoutines().copyWords](
             const PictureView& picture, const RgbRowWriter& writer) {
    writer.writeRowsDirectly([&](int y, uint8_t* pixels) {
      if (layout.pixelBytes == 3) return dropFourthBytes(picture.row(0, y), reverse, pixels, writer.width());
      copyWords(picture.row(0, y), reverse, opaque, pixels, writer.width());
    });
  };
}

RgbRowConverter findYuvConverter(const VideoDescription& video, RgbLayout layout) {
  if (usesIdentityMatrix(video)) return {};
  const std::vector<PlaneLayout>& planes = video.format.layout.planes;
  const YuvMatrix matrix = YuvMatrix::of(video, 8, layout.blueFirst);
  const RgbRowRoutines routines = simdRgbRowRoutines();
  if (planes == std::vector{PlaneLayout::of({{kCb, 8}, {kLuma, 8}, {kCr, 8}, {kPadding, 8}})}) {
    return [matrix, routines](const PictureView& picture, const RgbRowWriter& writer) {
      writer.writeRows(
          [&](int y, uint8_t* pixels) { routines.convertYuv444(matrix, picture.row(0, y), pixels, writer.width()); });
    };
  }
  const int shiftY = planes.back().shiftY;
  if (planes == std::vector{PlaneLayout::of({{kLuma, 8}}), PlaneLayout::of({{kCb, 8}, {kCr, 8}}, 1, shiftY)}) {
    return [matrix, routines, shiftY](const PictureView& picture, const RgbRowWriter& writer) {
      writer.writeRows([&](int y, uint8_t* pixels) {
        routines.convertYuv422(matrix, picture.row(0, y), picture.row(1, y >> shiftY), pixels, writer.width());
      });
    };
  }
  return {};
}

}  // namespace

bool isRgbWord(const PixelLayout& layout) {
  const PlaneLayout& plane = layout.planes.front();
  const bool blueFirst = plane.components[0].role == kBlue;
  const bool hasAlpha = plane.components[3].role == kAlpha;
  const PlaneLayout expected = PlaneLayout::of(
      {{blueFirst ? kBlue : kRed, 8}, {kGreen, 8}, {blueFirst ? kRed : kBlue, 8}, {hasAlpha ? kAlpha : kPadding, 8}});
  return layout.planes.size() == 1 && plane == expected;
}

RgbRowConverter findFastRowConverter(const VideoDescription& video, RgbLayout layout) {
  const PixelLayout& stored = video.format.layout;
  if (isRgbWord(stored)) return makeRgbConverter(stored, layout);
  return stored.has(kLuma) ? findYuvConverter(video, layout) : RgbRowConverter();
}

}  // namespace rdv
