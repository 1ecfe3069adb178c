#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string_view>

#include "gpu/runtime/device.h"

// Lets the tests that need a GPU be skipped on a machine without one.
namespace rdv::test {

// Call this from SetUp(). It selects the first GPU. Without one the test is skipped, or fails if RDV_REQUIRE_GPU is 1.
inline void requireGpu() {
  const gpu::Inventory inventory = gpu::findDevices();
  if (!inventory.devices.empty()) {
    gpu::useDevice(0);
    return;
  }
  const char* required = std::getenv("RDV_REQUIRE_GPU");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  if (required != nullptr && std::string_view(required) == "1") FAIL() << "no GPU: " << inventory.whyNone;
  GTEST_SKIP() << "no GPU: " << inventory.whyNone;
}

}  // namespace rdv::test
