#pragma once

#include "tests/support/coding.h"

// Checks the codecs against the files of testdata/golden, which every version must be able to read. The CPU tests and
// the GPU tests both call this.
namespace rdv::test {

void expectGoldenFilesDecode(const Backend& backend);
void expectReferenceDecodesGoldenFiles(CodecId codec);
// Decodes the files and expects the encoder to write the same packets again. This suits only the tiled codecs, whose
// formats also fix what the encoder chooses.
void expectGoldenPacketsAreMadeAgain(const Backend& backend);

}  // namespace rdv::test
