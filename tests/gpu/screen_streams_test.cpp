#include "gpu/rdvideo/rdvideo.h"
#include "gpu/screen/screen.h"
#include "tests/codec/golden.h"
#include "tests/codec/streams.h"
#include "tests/support/gpu.h"

namespace rdv::test {
namespace {

class ScreenGpuStreams : public testing::Test {
 protected:
  void SetUp() override { requireGpu(); }

  // These tests make hundreds of decoders, and a sanitizer is slow to track large ones.
  Backend gpu_{"screenGpu", screen::makeGpuEncoder, screen::makeGpuDecoder, false, true, Effort::kDefault, 128 << 20};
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

using GoldenGpu = ScreenGpuStreams;

TEST_F(GoldenGpu, ScreenFilesDecode) { expectGoldenFilesDecode(CodecId::kScreen, gpu_); }

TEST_F(GoldenGpu, RdvideoFilesDecodeAndAreMadeAgain) {
  expectGoldenPacketsAreMadeAgain(CodecId::kRdvideo,
                                  {"rdvideoGpu", rdvideo::makeGpuEncoder, rdvideo::makeGpuDecoder, false, true});
}

}  // namespace
}  // namespace rdv::test
