#pragma once

#include "tests/support/coding.h"

// Holds implementations of the screen codec to its written format, by way of tests/reference.
namespace rdv::test {

// The backend's encoder.
void expectReferenceDecodesEveryLayout(const Backend& backend);

}  // namespace rdv::test
