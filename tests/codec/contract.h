#pragma once

#include <gtest/gtest.h>

#include "tests/support/coding.h"
#include "tests/support/gpu.h"

// The tests of what codec/codec.h promises of every codec on every device. They are in contract.cpp, and each codec's
// test file instantiates them with its backends.
namespace rdv::test {

class Contract : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override {
    if (GetParam().device) requireGpu();
  }
};

}  // namespace rdv::test
