#pragma once

#include "codec/registry.h"
#include "tests/support/coding.h"

namespace rdv::test {

inline constexpr std::array kTiledCodecs{CodecId::kRdvideo, CodecId::kDpcmGr, CodecId::kDiffIndex, CodecId::kRle};

inline Backend onCpu(CodecId codec) {
  using enum CodecId;
  if (codec == kRdvideo) return {codec, "rdvideo", rdvideo::makeCpuEncoder, rdvideo::makeCpuDecoder};
  if (codec == kDpcmGr) return {codec, "dpcmGr", dpcm_gr::makeCpuEncoder, dpcm_gr::makeCpuDecoder};
  if (codec == kDiffIndex) return {codec, "diffIndex", diff_index::makeCpuEncoder, diff_index::makeCpuDecoder};
  if (codec == kRle) return {codec, "rle", rle::makeCpuEncoder, rle::makeCpuDecoder};
  return {codec, "screen", screen::makeCpuEncoder, screen::makeCpuDecoder};
}

inline Backend scalarOnCpu(CodecId codec) {
  Backend backend = onCpu(codec);
  backend.name += "Plain";
  backend.scalar = true;
  return backend;
}

// Each of the kinds for each tiled codec.
inline std::vector<Backend> tiledBackends(std::initializer_list<Backend (*)(CodecId)> kinds) {
  std::vector<Backend> backends;
  for (const CodecId codec : kTiledCodecs) {
    for (const auto kind : kinds) backends.push_back(kind(codec));
  }
  return backends;
}

inline Backend screenSimd(Effort effort = Effort::kDefault) {
  Backend backend = onCpu(CodecId::kScreen);
  backend.name += effort == Effort::kFast ? "Fast" : effort == Effort::kMax ? "Max" : "";
  backend.effort = effort;
  return backend;
}
inline Backend screenScalar() { return scalarOnCpu(CodecId::kScreen); }

}  // namespace rdv::test
