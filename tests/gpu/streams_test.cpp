// Runs the checks of tests/codec/streams.h and tests/codec/golden.h on the GPU.

#include "tests/codec/streams.h"

#include "backends.h"
#include "tests/codec/golden.h"
#include "tests/support/gpu.h"

namespace rdv::test {
namespace {

// Limits the decoder's memory, since these tests make hundreds of decoders and a sanitizer is slow to track large ones.
Backend smallOnGpu(CodecId codec) {
  Backend backend = onGpu(codec);
  backend.maxMemory = 128 << 20;
  return backend;
}

class ScreenGpuStreams : public testing::Test {
 protected:
  void SetUp() override { requireGpu(); }

  Backend gpu_ = smallOnGpu(CodecId::kScreen);
};

TEST_F(ScreenGpuStreams, TheReferenceDecodesEveryEffort) {
  for (const Effort effort : {Effort::kFast, Effort::kDefault, Effort::kMax}) {
    gpu_.effort = effort;
    expectReferenceDecodesEveryLayout(gpu_);
  }
}

TEST_F(ScreenGpuStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(gpu_); }
TEST_F(ScreenGpuStreams, LongChainsDecode) { expectLongChainsDecode(gpu_); }
TEST_F(ScreenGpuStreams, OnesAtTheLimitsDecode) { expectStreamsAtTheLimitsDecode(gpu_); }
TEST_F(ScreenGpuStreams, EachBrokenRuleIsRefused) { expectEachBrokenRuleIsRefused(gpu_); }
TEST_F(ScreenGpuStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(gpu_); }
TEST_F(ScreenGpuStreams, GoldenFilesDecode) { expectGoldenFilesDecode(gpu_); }

class TiledGpuStreams : public testing::TestWithParam<Backend> {
 protected:
  void SetUp() override { requireGpu(); }
};

INSTANTIATE_TEST_SUITE_P(Codecs, TiledGpuStreams, testing::ValuesIn(tiledBackends({smallOnGpu})),
                         testing::PrintToStringParamName());

TEST_P(TiledGpuStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(GetParam()); }
TEST_P(TiledGpuStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(GetParam()); }
TEST_P(TiledGpuStreams, GoldenFilesDecodeAndAreMadeAgain) { expectGoldenPacketsAreMadeAgain(GetParam()); }

}  // namespace
}  // namespace rdv::test
