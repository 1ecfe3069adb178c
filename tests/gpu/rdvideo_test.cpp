#include "gpu/rdvideo/rdvideo.h"

#include "device_frames.h"
#include "tests/codec/backends.h"
#include "tests/codec/contract.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

Backend rdvideoGpu() { return {"rdvideoGpu", rdvideo::makeGpuEncoder, rdvideo::makeGpuDecoder, false, true}; }

INSTANTIATE_TEST_SUITE_P(Rdvideo, Contract, testing::Values(rdvideoGpu()), testing::PrintToStringParamName());

class RdvideoGpu : public testing::Test {
 protected:
  void SetUp() override { requireGpu(); }
};

// Small enough for a sanitizer that checks every access to shared memory.
TEST_F(RdvideoGpu, ASmallClipComesBack) {
  using enum Action;
  for (const char* layout : {"bgr0", "yuv420p10le"}) {
    const Clip clip = makeClip({150, 80, layoutNamed(layout)}, {kScrollDown, kGradient, kOneBit, kNoise}, 4);
    EXPECT_TRUE(decodesTo(rdvideoGpu(), encodeAll(rdvideoGpu(), clip), clip));
  }
}

TEST_F(RdvideoGpu, GivesThePlainBytes) {
  uint32_t seed = 100;
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {6, 11}, {66, 68}, {197, 75}}) {
      const Clip clip = randomClip({width, height, layout}, 25, ++seed);
      EXPECT_EQ(encodeAll(rdvideoGpu(), clip), encodeAll(rdvideoPlain(), clip)) << layout.name << ' ' << width;
    }
  }
}

TEST_F(RdvideoGpu, LargePicturesGiveTheCpusBytesFromEitherMemory) {
  const Clip clip = randomClip({2562, 1441, layoutNamed("bgr0")}, 40, 1);
  EXPECT_EQ(encodeAll(rdvideoGpu(), clip), encodeAll(rdvideoTuned(), clip));
  expectSameInDeviceMemory(rdvideoGpu(), clip);
}

}  // namespace
}  // namespace rdv::test
