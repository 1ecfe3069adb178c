#pragma once

#include "tests/support/coding.h"

// Holds implementations of the codecs to their written formats, by way of tests/reference.
namespace rdv::test {

// The backend's encoder.
void expectReferenceDecodesEveryLayout(const Backend& backend);

// The backend's decoder.
void expectGeneratedStreamsDecode(const Backend& backend);
void expectAgreementOnMutations(const Backend& backend);

// The same, for `screen` alone.
void expectLongChainsDecode(const Backend& backend);
void expectStreamsAtTheLimitsDecode(const Backend& backend);
void expectEachBrokenRuleIsRefused(const Backend& backend);

}  // namespace rdv::test
