#pragma once

#include <memory>

#include "codec/tiled/tile_coder.h"

namespace rdv::rle {

tiled::TileCoder plainTileCoder();
tiled::TileCoder tunedTileCoder();

inline std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings) {
  return tiled::makeCpuEncoder(settings, settings.plain ? plainTileCoder() : tunedTileCoder());
}
inline std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings) {
  return tiled::makeCpuDecoder(settings, settings.plain ? plainTileCoder() : tunedTileCoder());
}

}  // namespace rdv::rle
