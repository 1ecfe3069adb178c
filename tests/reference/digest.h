#pragma once

#include "tests/reference/terms.h"

namespace rdv::reference {

// digest.md. A picture's digest is the sum of those of its planes.
uint64_t planeDigest(uint64_t plane, const Shape& shape, const Image& image);

}  // namespace rdv::reference
