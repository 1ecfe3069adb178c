#include "backends.h"
#include "device_frames.h"
#include "platform/threads/worker_pool.h"
#include "tests/codec/contract.h"
#include "tests/support/layouts.h"

// Tests that the GPU's `screen` codec writes the same bytes as the CPU's, and decodes them to the same pictures.
namespace rdv::test {
namespace {

Backend screenGpu(Effort effort = Effort::kDefault) {
  Backend backend = onGpu(CodecId::kScreen);
  backend.effort = effort;
  return backend;
}

INSTANTIATE_TEST_SUITE_P(Screen, Contract, testing::Values(screenGpu()), testing::PrintToStringParamName());

class ScreenGpu : public testing::Test {
 protected:
  void SetUp() override { requireGpu(); }

  static void expectTheCpusResults(const Clip& clip, Effort effort) {
    const Packets packets = encodeAll(screenOnCpu(effort), clip);
    EXPECT_EQ(encodeAll(screenGpu(effort), clip), packets) << clip.format.layout.name;
    EXPECT_TRUE(decodesTo(screenGpu(), packets, clip)) << clip.format.layout.name;
  }
};

// The clip is small enough to run under a sanitizer that checks every access to shared memory.
TEST_F(ScreenGpu, ASmallClipGivesTheCpusResults) {
  using enum Action;
  expectTheCpusResults(makeClip({150, 80, layoutNamed("bgr0")}, {kScrollDown, kGradient, kType, kNoise, kGoBack}, 4),
                       Effort::kDefault);
}

TEST_F(ScreenGpu, EveryLayoutAndEffortGivesTheCpusResults) {
  uint32_t seed = 100;
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const Effort effort : {Effort::kFast, Effort::kDefault, Effort::kMax}) {
      expectTheCpusResults(randomClip({333, 170, layout}, 25, ++seed), effort);
    }
  }
}

TEST_F(ScreenGpu, FilmGivesTheCpusResults) {
  for (uint32_t seed = 1; const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = filmClip({seed % 2 == 0 ? 452 : 450, 277, layout}, 4, seed);
    ++seed;
    const Packets packets = encodeAll(*screenOnCpu().encoder(clip.format), hurriedInputsOf(clip));
    EXPECT_EQ(encodeAll(*screenGpu().encoder(clip.format), hurriedInputsOf(clip)), packets) << layout.name;
    EXPECT_TRUE(decodesTo(screenGpu(), packets, clip)) << layout.name;
  }
  Clip large = filmClip({900, 580, layoutNamed("bgr0")}, 6, 1);
  setWord(large.format, large.addFrame(), 0, 0, 0, 77);
  copyPixels(large.format, large.frames[4].view(), large.addFrame());
  for (const Effort effort : {Effort::kFast, Effort::kDefault}) expectTheCpusResults(large, effort);
}

TEST_F(ScreenGpu, ManyColoursGiveTheCpusResults) {
  expectTheCpusResults(colourfulClip({512, 256, layoutNamed("bgr0")}, 14, 1), Effort::kDefault);
  // These frames have so many literals that the encoder counts the colours of only some tiles.
  expectTheCpusResults(colourfulClip({1024, 512, layoutNamed("bgr0")}, 4, 1), Effort::kDefault);
}

TEST_F(ScreenGpu, ABatchThatOverflowsItsMemoryGivesTheCpusResults) {
  const Clip clip = noiseClip({1920, 1080, layoutNamed("bgra")}, 24, 1);
  expectTheCpusResults(clip, Effort::kFast);
  expectSameInDeviceMemory(screenGpu(Effort::kFast), clip);
}

// The smallest limit holds the symbols of only one frame. With a larger one, the decoder must not spend so much on
// symbols that too little is left for the reference slots.
TEST_F(ScreenGpu, DecodesWithLittleMemory) {
  const Clip clip = randomClip({1280, 720, layoutNamed("bgr0")}, 40, 2);
  const Packets packets = encodeAll(screenOnCpu(), clip);
  Backend backend = screenGpu();
  for (const uint64_t mebibytes : {56, 61, 66, 130, 400}) {
    backend.maxMemory = mebibytes << 20;
    EXPECT_TRUE(decodesTo(backend, packets, clip)) << mebibytes;
  }
}

// With this many threads, the host compares the frames and sends only the tiles that have changed.
TEST_F(ScreenGpu, PinnedPicturesSentInPartsGiveTheCpusResults) {
  WorkerPool pool(8);
  const RuntimeScope scope(pool.runtime());
  for (uint32_t seed = 1; const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = randomClip({701, 333, layout}, 80, ++seed);
    std::vector<Picture> pinned;
    std::vector<InputFrame> inputs;
    for (const Picture& picture : clip.frames) {
      const MutablePictureView view = pinned.emplace_back(clip.format, gpu::allocatePinned).mutableView();
      copyPixels(clip.format, picture.view(), view);
      inputs.push_back({view});
    }
    EXPECT_EQ(encodeAll(*screenGpu().encoder(clip.format), inputs), encodeAll(screenOnCpu(), clip)) << layout.name;
  }
}

TEST_F(ScreenGpu, LargePicturesGiveTheCpusResultsFromEitherMemory) {
  const Clip clip = randomClip({2562, 1441, layoutNamed("bgr0")}, 40, 1);
  expectTheCpusResults(clip, Effort::kDefault);
  expectSameInDeviceMemory(screenGpu(), clip);
}

}  // namespace
}  // namespace rdv::test
