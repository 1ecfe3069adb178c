#include "tests/codec/backends.h"
#include "tests/codec/streams.h"

namespace rdv::test {
namespace {

TEST(ScreenReference, DecodesFastStreams) { expectReferenceDecodesEveryLayout(screenTuned(Effort::kFast)); }
TEST(ScreenReference, DecodesDefaultStreams) { expectReferenceDecodesEveryLayout(screenTuned()); }
TEST(ScreenReference, DecodesMaxStreams) { expectReferenceDecodesEveryLayout(screenTuned(Effort::kMax)); }

}  // namespace
}  // namespace rdv::test
