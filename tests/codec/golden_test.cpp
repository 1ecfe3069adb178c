// Runs the checks of golden.h on the CPU.

#include "tests/codec/golden.h"

#include "tests/codec/backends.h"

namespace rdv::test {
namespace {

// The formats of `screen` and `archive` leave the encoder free, so their files need only decode.
TEST(Golden, ScreenFilesDecode) { expectGoldenFilesDecode(onCpu(CodecId::kScreen)); }

TEST(Golden, ArchiveFilesDecode) {
  for (const Backend& backend : cpuDecoders(CodecId::kArchive)) expectGoldenFilesDecode(backend);
}

TEST(Golden, TiledFilesDecodeAndAreMadeAgain) {
  for (const Backend& backend : tiledBackends({onCpu, scalarOnCpu})) expectGoldenPacketsAreMadeAgain(backend);
}

TEST(Golden, TheReferenceDecodesAllFiles) {
  for (const CodecEntry& codec : codecs()) expectReferenceDecodesGoldenFiles(codec.id);
}

}  // namespace
}  // namespace rdv::test
