#pragma once

#include <memory>

#include "codec/tiled/tile_coder.h"

namespace rdv::dpcm_gr {

tiled::TileCoder scalarTileCoder();
tiled::TileCoder simdTileCoder();

inline std::unique_ptr<Encoder> makeCpuEncoder(const EncoderSettings& settings) {
  return tiled::makeCpuEncoder(settings, settings.scalar ? scalarTileCoder() : simdTileCoder());
}
inline std::unique_ptr<Decoder> makeCpuDecoder(const DecoderSettings& settings) {
  return tiled::makeCpuDecoder(settings, settings.scalar ? scalarTileCoder() : simdTileCoder());
}

}  // namespace rdv::dpcm_gr
