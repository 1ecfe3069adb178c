#pragma once

#include "tests/support/coding.h"

// Holds implementations to the files of testdata/golden, which every version must read.
namespace rdv::test {

void expectGoldenFilesDecode(CodecId codec, const Backend& backend);
void expectReferenceDecodesGoldenFiles();
// For a codec whose format also fixes what the encoder chooses.
void expectGoldenPacketsAreMadeAgain(CodecId codec, const Backend& backend);

}  // namespace rdv::test
