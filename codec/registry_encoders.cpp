// The encoders of codec/registry.h.
#include "codec/registry.h"

namespace rdv {

std::unique_ptr<Encoder> makeCpuEncoder(CodecId codec, const EncoderSettings& settings) {
#define RDV_MAKE(space, id, name) \
  if (codec == CodecId::id) return space::makeCpuEncoder(settings);
  RDV_FOR_EACH_CODEC(RDV_MAKE)
  throw unknownCodec(codec);
}

}  // namespace rdv
