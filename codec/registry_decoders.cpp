// Defines makeCpuDecoder of codec/registry.h. It has a file of its own, so that a program can link only the decoders.

#include "codec/registry.h"

namespace rdv {

std::unique_ptr<Decoder> makeCpuDecoder(CodecId codec, const DecoderSettings& settings) {
#define RDV_MAKE(space, id, name) \
  if (codec == CodecId::id) return space::makeCpuDecoder(settings);
  RDV_FOR_EACH_CODEC(RDV_MAKE)
  throw unknownCodec(codec);
}

}  // namespace rdv
