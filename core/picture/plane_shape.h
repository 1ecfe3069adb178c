#pragma once

#include <cstddef>

namespace rdv {

// The size of one plane of a frame that a program outside rdv holds.
struct PlaneShape {
  size_t rowBytes = 0;
  size_t rows = 0;
};

}  // namespace rdv
