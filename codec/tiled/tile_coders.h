#pragma once

#include "codec/tiled/tile_coder.h"

// Lists the tiled codecs and declares their TileCoders, for the shared encoders and decoders of the CPU and the GPU.
//
// The macro calls CODEC(namespace) for each codec of codec/registry.h whose tiles are coded independently of each
// other.
#define RDV_FOR_EACH_TILED_CODEC(CODEC) CODEC(rdvideo) CODEC(dpcm_gr) CODEC(diff_index) CODEC(rle)

// Each of them has a SIMD implementation, and a scalar one that gives the same bytes and serves to check it.
#define RDV_DECLARE_TILE_CODERS(space) \
  namespace rdv::space {               \
  tiled::TileCoder scalarTileCoder();  \
  tiled::TileCoder simdTileCoder();    \
  }
RDV_FOR_EACH_TILED_CODEC(RDV_DECLARE_TILE_CODERS)
#undef RDV_DECLARE_TILE_CODERS
