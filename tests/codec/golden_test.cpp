#include "tests/codec/golden.h"

#include "tests/codec/backends.h"

namespace rdv::test {
namespace {

TEST(Golden, ScreenFilesDecode) {
  for (const Backend& backend : {screenSimd(), screenScalar()}) expectGoldenFilesDecode(backend);
}

TEST(Golden, TiledFilesDecodeAndAreMadeAgain) {
  for (const Backend& backend : tiledBackends({onCpu, scalarOnCpu})) expectGoldenPacketsAreMadeAgain(backend);
}

TEST(Golden, TheReferenceDecodesAllFiles) {
  expectReferenceDecodesGoldenFiles(CodecId::kScreen);
  for (const CodecId codec : kTiledCodecs) expectReferenceDecodesGoldenFiles(codec);
}

}  // namespace
}  // namespace rdv::test
