// Runs the checks of streams.h on the CPU.

#include "tests/codec/backends.h"
#include "tests/codec/streams.h"

namespace rdv::test {
namespace {

TEST(ScreenReference, DecodesFastStreams) { expectReferenceDecodesEveryLayout(screenSimd(Effort::kFast)); }
TEST(ScreenReference, DecodesDefaultStreams) { expectReferenceDecodesEveryLayout(screenSimd()); }
TEST(ScreenReference, DecodesMaxStreams) { expectReferenceDecodesEveryLayout(screenSimd(Effort::kMax)); }

TEST(ScreenStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(screenSimd()); }
TEST(ScreenStreams, LongChainsDecode) { expectLongChainsDecode(screenSimd()); }
TEST(ScreenStreams, OnesAtTheLimitsDecode) { expectStreamsAtTheLimitsDecode(screenSimd()); }
TEST(ScreenStreams, EachBrokenRuleIsRefused) { expectEachBrokenRuleIsRefused(screenSimd()); }
TEST(ScreenStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(screenSimd()); }

class TiledStreams : public testing::TestWithParam<Backend> {};

INSTANTIATE_TEST_SUITE_P(Codecs, TiledStreams, testing::ValuesIn(tiledBackends({onCpu, scalarOnCpu})),
                         testing::PrintToStringParamName());

TEST_P(TiledStreams, TheReferenceDecodesEveryLayout) { expectReferenceDecodesEveryLayout(GetParam()); }
TEST_P(TiledStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(GetParam()); }
TEST_P(TiledStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(GetParam()); }

}  // namespace
}  // namespace rdv::test
