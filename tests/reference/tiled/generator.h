#pragma once

#include "tests/reference/generate/generator.h"
#include "tests/reference/tiled/decoder.h"

// Generates random streams of the tiled codecs for the codec tests.
namespace rdv::reference::tiled {

// Returns a valid stream that uses all that the format allows, far beyond what an encoder would choose.
std::vector<GeneratedPacket> generate(Codec codec, const std::vector<Shape>& shapes, uint32_t seed, int frames);

}  // namespace rdv::reference::tiled
