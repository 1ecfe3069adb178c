#pragma once

#include "core/picture/picture.h"

// Checks that an export is lossless, even if it had to change the pixel format. Verification and the benchmark use it.
namespace rdv {

// Returns whether `copy`, read back from an export, holds the pixels of `original`, either as they are or in an exact
// repacking (media/pixel/repack.h). Padding bits count only if `comparePadding` is set and the formats are the same.
bool sameExportedPixels(const PictureFormat& originalFormat, const PictureView& original,
                        const PictureFormat& copyFormat, const PictureView& copy, bool comparePadding = false);

}  // namespace rdv
