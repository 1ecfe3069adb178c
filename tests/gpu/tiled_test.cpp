// Tests the tiled codecs on the GPU: the contract of all codecs, and that they write the same bytes as the CPU.

#include "backends.h"
#include "device_frames.h"
#include "tests/codec/contract.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Tiled, Contract, testing::ValuesIn(tiledBackends({onGpu})), testing::PrintToStringParamName());

class TiledGpu : public Contract {};

INSTANTIATE_TEST_SUITE_P(Codecs, TiledGpu, testing::ValuesIn(tiledBackends({onGpu})),
                         testing::PrintToStringParamName());

// This clip is small enough for a sanitizer that checks every access to shared memory.
TEST_P(TiledGpu, ASmallClipComesBack) {
  using enum Action;
  for (const char* layout : {"bgr0", "yuv420p10le"}) {
    const Clip clip = makeClip({150, 80, layoutNamed(layout)}, {kScrollDown, kGradient, kOneBit, kNoise}, 4);
    EXPECT_TRUE(decodesTo(GetParam(), encodeAll(GetParam(), clip), clip));
  }
}

TEST_P(TiledGpu, GivesTheScalarBytes) {
  uint32_t seed = 100;
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {6, 11}, {66, 68}, {197, 75}}) {
      const Clip clip = randomClip({width, height, layout}, 25, ++seed);
      EXPECT_EQ(encodeAll(GetParam(), clip), encodeAll(scalarOnCpu(GetParam().codec), clip))
          << layout.name << ' ' << width;
    }
  }
}

TEST_P(TiledGpu, LargePicturesGiveTheCpusBytesFromEitherMemory) {
  const Clip clip = randomClip({2562, 1441, layoutNamed("bgr0")}, 40, 1);
  EXPECT_EQ(encodeAll(GetParam(), clip), encodeAll(onCpu(GetParam().codec), clip));
  expectSameInDeviceMemory(GetParam(), clip);
}

}  // namespace
}  // namespace rdv::test
