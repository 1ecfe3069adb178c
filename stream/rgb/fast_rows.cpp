#include "stream/rgb/fast_rows.h"

#include "core/picture/interleave.h"
#include "stream/rgb/row_routines.h"

namespace rdv {

RgbRowConverter findFastRowConverter(const VideoDescription& video, RgbLayout layout) {
  const std::optional<RgbRule> found = RgbRule::find(video, layout);
  if (!found) return {};
  return [rule = *found, routines = simdRgbRowRoutines(), dropFourthBytes = simdInterleaver().dropPaddingByte](
             const PictureView& picture, const RgbRowWriter& writer) {
    if (rule.source == RgbRule::Source::kRgbWord) {
      return writer.writeRowsDirectly([&](int y, uint8_t* pixels) {
        if (rule.pixelBytes == 3) return dropFourthBytes(picture.row(0, y), rule.reverse, pixels, writer.width());
        routines.copyWords(picture.row(0, y), rule.reverse, rule.opaque, pixels, writer.width());
      });
    }
    writer.writeRows([&](int y, uint8_t* pixels) {
      if (rule.source == RgbRule::Source::kYuvWord)
        return routines.convertYuv444(rule.matrix, picture.row(0, y), pixels, writer.width());
      routines.convertYuv422(rule.matrix, picture.row(0, y), picture.row(1, y >> rule.chromaShiftY), pixels,
                             writer.width());
    });
  };
}

}  // namespace rdv
