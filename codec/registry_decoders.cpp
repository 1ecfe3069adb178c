// The decoders of codec/registry.h.
#include "codec/registry.h"

namespace rdv {

std::unique_ptr<Decoder> makeCpuDecoder(CodecId codec, const DecoderSettings& settings) {
#define RDV_MAKE(space, id, name) \
  if (codec == CodecId::id) return space::makeCpuDecoder(settings);
  RDV_FOR_EACH_CODEC(RDV_MAKE)
  throw unknownCodec(codec);
}

}  // namespace rdv
