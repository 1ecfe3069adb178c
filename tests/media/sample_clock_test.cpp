// Tests that the timestamps of captured audio ignore jitter but follow the drift of a sound card's clock.

#include "media/audio/sample_clock.h"

#include <gtest/gtest.h>

#include <random>

namespace rdv {
namespace {

constexpr int kRate = 48'000;
constexpr int64_t kBlock = 960;

TEST(SampleClock, JitterMovesNoSample) {
  SampleClock clock(kRate);
  std::mt19937 random(1);
  EXPECT_EQ(clock.next(500, kBlock), 500);
  for (int64_t time = 500 + kBlock; time < 600 * kRate; time += kBlock) {
    ASSERT_EQ(clock.next(time + static_cast<int64_t>(random() % (kRate / 10)), kBlock), time);
  }
}

TEST(SampleClock, ADriftingSoundCardStaysInSyncForADay) {
  for (const double speed : {1.0002, 0.9998}) {
    SampleClock clock(kRate);
    for (int64_t samples = 0; samples < int64_t{86'400} * kRate; samples += kBlock) {
      const auto measured = static_cast<int64_t>(static_cast<double>(samples) * speed);
      ASSERT_LT(std::abs(clock.next(measured, kBlock) - measured), kRate * 35 / 1000);
    }
  }
}

}  // namespace
}  // namespace rdv
