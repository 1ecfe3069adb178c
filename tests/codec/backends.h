#pragma once

#include "codec/rdvideo/rdvideo.h"
#include "tests/support/coding.h"

namespace rdv::test {

inline Backend rdvideoTuned() { return {"rdvideo", rdvideo::makeCpuEncoder, rdvideo::makeCpuDecoder}; }
inline Backend rdvideoPlain() { return {"rdvideoPlain", rdvideo::makeCpuEncoder, rdvideo::makeCpuDecoder, true}; }

}  // namespace rdv::test
