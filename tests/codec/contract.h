#pragma once

#include <gtest/gtest.h>

#include "tests/support/coding.h"
#include "tests/support/gpu.h"

namespace rdv::test {

// What codec/codec.h promises of every codec on every device. Each backend instantiates it.
class Contract : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam().gpu) requireGpu();
  }
};

}  // namespace rdv::test
