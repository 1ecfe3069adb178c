#pragma once

#include "tests/codec/backends.h"

// Makes the backends of the GPU tests. A test must call requireGpu before it uses one.
namespace rdv::test {

inline Backend onGpu(CodecId codec) {
  Backend backend = onCpu(codec);
  backend.name += "Gpu";
  backend.device = 0;
  return backend;
}

}  // namespace rdv::test
