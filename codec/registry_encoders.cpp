// Defines makeCpuEncoder of codec/registry.h. It has a file of its own, so that a program can leave the encoders out.

#include "codec/archive/encode/tuning.h"
#include "codec/registry.h"

namespace rdv {

std::unique_ptr<Encoder> makeCpuEncoder(CodecId codec, const EncoderSettings& settings) {
#define RDV_MAKE(space, id, name) \
  if (codec == CodecId::id) return space::makeCpuEncoder(settings);
  RDV_FOR_EACH_CODEC(RDV_MAKE)
  throw unknownCodec(codec);
}

uint64_t estimateEncoderBytes(CodecId codec, const EncoderSettings& settings) {
  return codec == CodecId::kArchive ? archive::estimateEncoderBytes(settings) : 8 * settings.format.bytes();
}

}  // namespace rdv
