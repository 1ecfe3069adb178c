#pragma once

#include "tests/reference/terms.h"

// The frame digest as docs/format/digest.md defines it, for both reference decoders.
namespace rdv::reference {

// Returns one plane's share of the digest. A picture's digest is the sum over its planes.
uint64_t planeDigest(uint64_t plane, const Shape& shape, const Image& image);

}  // namespace rdv::reference
