// Runs the checks of streams.h on the CPU.

#include "tests/codec/backends.h"
#include "tests/codec/streams.h"

namespace rdv::test {
namespace {

TEST(ScreenReference, DecodesFastStreams) { expectReferenceDecodesEveryLayout(screenOnCpu(Effort::kFast)); }
TEST(ScreenReference, DecodesDefaultStreams) { expectReferenceDecodesEveryLayout(screenOnCpu()); }
TEST(ScreenReference, DecodesMaxStreams) { expectReferenceDecodesEveryLayout(screenOnCpu(Effort::kMax)); }

TEST(ScreenStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(screenOnCpu()); }
TEST(ScreenStreams, LongChainsDecode) { expectLongChainsDecode(screenOnCpu()); }
TEST(ScreenStreams, OnesAtTheLimitsDecode) { expectStreamsAtTheLimitsDecode(screenOnCpu()); }
TEST(ScreenStreams, EachBrokenRuleIsRefused) { expectEachBrokenRuleIsRefused(screenOnCpu()); }
TEST(ScreenStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(screenOnCpu()); }

class TiledStreams : public testing::TestWithParam<Backend> {};

INSTANTIATE_TEST_SUITE_P(Codecs, TiledStreams, testing::ValuesIn(tiledBackends({onCpu, scalarOnCpu})),
                         testing::PrintToStringParamName());

TEST_P(TiledStreams, TheReferenceDecodesEveryLayout) { expectReferenceDecodesEveryLayout(GetParam()); }
TEST_P(TiledStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(GetParam()); }
TEST_P(TiledStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(GetParam()); }

}  // namespace
}  // namespace rdv::test
