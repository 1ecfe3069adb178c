#include "tests/codec/backends.h"
#include "tests/codec/streams.h"

namespace rdv::test {
namespace {

TEST(ScreenReference, DecodesFastStreams) { expectReferenceDecodesEveryLayout(screenTuned(Effort::kFast)); }
TEST(ScreenReference, DecodesDefaultStreams) { expectReferenceDecodesEveryLayout(screenTuned()); }
TEST(ScreenReference, DecodesMaxStreams) { expectReferenceDecodesEveryLayout(screenTuned(Effort::kMax)); }

TEST(ScreenStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(screenTuned()); }
TEST(ScreenStreams, LongChainsDecode) { expectLongChainsDecode(screenTuned()); }
TEST(ScreenStreams, OnesAtTheLimitsDecode) { expectStreamsAtTheLimitsDecode(screenTuned()); }
TEST(ScreenStreams, EachBrokenRuleIsRefused) { expectEachBrokenRuleIsRefused(screenTuned()); }
TEST(ScreenStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(screenTuned()); }

class TiledStreams : public testing::TestWithParam<Backend> {};

INSTANTIATE_TEST_SUITE_P(Codecs, TiledStreams, testing::ValuesIn(tiledBackends({onCpu, plainTwin})),
                         testing::PrintToStringParamName());

TEST_P(TiledStreams, TheReferenceDecodesEveryLayout) { expectReferenceDecodesEveryLayout(GetParam()); }
TEST_P(TiledStreams, GeneratedOnesDecode) { expectGeneratedStreamsDecode(GetParam()); }
TEST_P(TiledStreams, MutatedOnesGetTheReferencesVerdict) { expectAgreementOnMutations(GetParam()); }

}  // namespace
}  // namespace rdv::test
