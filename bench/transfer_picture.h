#pragma once

#include "core/picture.h"

// The pictures on which transfers are compared.
namespace rdv::bench {

struct Still {
  PictureFormat format;
  Picture picture;
};

// Slow waves of colour with mild noise, in bgr0. It is the same on every run.
Still smoothStill(int width, int height);

// A window, starting at row `top`, on a plane that copies of the source cover.
Still repeatedStill(const PictureFormat& format, const PictureView& source, int width, int height, int top = 0);

}  // namespace rdv::bench
