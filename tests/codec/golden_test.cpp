#include "tests/codec/golden.h"

#include "tests/codec/backends.h"

namespace rdv::test {
namespace {

TEST(Golden, ScreenFilesDecode) {
  for (const Backend& backend : {screenTuned(), screenPlain()}) expectGoldenFilesDecode(CodecId::kScreen, backend);
}

TEST(Golden, TheReferenceDecodesScreenFiles) { expectReferenceDecodesGoldenFiles(); }

TEST(Golden, RdvideoFilesDecodeAndAreMadeAgain) {
  for (const Backend& backend : {rdvideoTuned(), rdvideoPlain()}) {
    expectGoldenPacketsAreMadeAgain(CodecId::kRdvideo, backend);
  }
}

}  // namespace
}  // namespace rdv::test
