#include "media/pixel/exported_pixels.h"

#include "core/picture/samples.h"
#include "media/pixel/repack.h"

namespace rdv {

bool sameExportedPixels(const PictureFormat& originalFormat, const PictureView& original,
                        const PictureFormat& copyFormat, const PictureView& copy, bool comparePadding) {
  if (originalFormat.width != copyFormat.width || originalFormat.height != copyFormat.height) return false;
  const SampleChannels from = findChannels(originalFormat.layout);
  if (originalFormat == copyFormat) {
    if (samePixels(originalFormat, original, copy)) return true;
    if (comparePadding) return false;
  }
  const SampleChannels to = findChannels(copyFormat.layout);
  if (!canHoldExactly(to, from)) return false;
  for (const auto& [role, channel] : to) {
    SampleReader expected(originalFormat, original, *findSourceChannel(from, role), channel.bits, channel.shiftY);
    SampleReader actual(copyFormat, copy, channel, channel.bits, channel.shiftY);
    for (int y = 0; y < copyFormat.planeHeight(channel.fields.front().plane); ++y) {
      if (expected.row(y) != actual.row(y)) return false;
    }
  }
  return true;
}

}  // namespace rdv
