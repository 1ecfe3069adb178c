#pragma once

#include "tests/support/coding.h"

// Holds implementations to the files of testdata/golden, which every version must read.
namespace rdv::test {

void expectGoldenFilesDecode(const Backend& backend);
void expectReferenceDecodesGoldenFiles(CodecId codec);
// For a codec whose format also fixes what the encoder chooses.
void expectGoldenPacketsAreMadeAgain(const Backend& backend);

}  // namespace rdv::test
