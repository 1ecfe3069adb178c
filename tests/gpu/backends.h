#pragma once

#include "gpu/codecs.h"
#include "tests/codec/backends.h"

namespace rdv::test {

inline Backend onGpu(CodecId codec) {
  using enum CodecId;
  const auto with = [&](auto makeEncoder, auto makeDecoder) {
    return Backend{codec, onCpu(codec).name + "Gpu", makeEncoder, makeDecoder, false, true};
  };
  if (codec == kRdvideo) return with(rdvideo::makeGpuEncoder, rdvideo::makeGpuDecoder);
  if (codec == kDpcmGr) return with(dpcm_gr::makeGpuEncoder, dpcm_gr::makeGpuDecoder);
  if (codec == kDiffIndex) return with(diff_index::makeGpuEncoder, diff_index::makeGpuDecoder);
  if (codec == kRle) return with(rle::makeGpuEncoder, rle::makeGpuDecoder);
  return with(screen::makeGpuEncoder, screen::makeGpuDecoder);
}

}  // namespace rdv::test
