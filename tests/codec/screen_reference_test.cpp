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

}  // namespace
}  // namespace rdv::test
