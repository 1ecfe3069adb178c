#pragma once

#include "codec/rdvideo/rdvideo.h"
#include "codec/screen/screen.h"
#include "tests/support/coding.h"

namespace rdv::test {

inline Backend rdvideoTuned() { return {"rdvideo", rdvideo::makeCpuEncoder, rdvideo::makeCpuDecoder}; }
inline Backend rdvideoPlain() { return {"rdvideoPlain", rdvideo::makeCpuEncoder, rdvideo::makeCpuDecoder, true}; }

inline Backend screenTuned(Effort effort = Effort::kDefault) {
  const std::array<std::string, 3> names{"screenFast", "screen", "screenMax"};
  return {names[static_cast<size_t>(effort)], screen::makeCpuEncoder, screen::makeCpuDecoder, false, false, effort};
}
inline Backend screenPlain() { return {"screenPlain", screen::makeCpuEncoder, screen::makeCpuDecoder, true}; }

}  // namespace rdv::test
