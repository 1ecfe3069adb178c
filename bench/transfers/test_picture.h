#pragma once

#include "core/picture/picture.h"

// Makes the pictures that rdvbench --transfers encodes.
namespace rdv::bench {

struct TestPicture {
  PictureFormat format;
  Picture picture;
};

// Returns slow waves of colour with mild noise, in bgr0. The picture is the same on every run.
TestPicture makeSmoothPicture(int width, int height);

// Repeats the source across and down like wallpaper, and returns `width` by `height` pixels of that from row `top` on.
TestPicture makeTiledPicture(const PictureFormat& format, const PictureView& source, int width, int height,
                             int top = 0);

}  // namespace rdv::bench
