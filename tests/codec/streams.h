#pragma once

#include "tests/support/coding.h"

// Checks the codecs against their written formats. tests/reference has a decoder and a generator of streams for each,
// written from docs/format/ alone. The CPU tests and the GPU tests both call this.
namespace rdv::test {

// Checks that the reference decoder reads what the backend's encoder writes.
void expectReferenceDecodesEveryLayout(const Backend& backend);

// These check the backend's decoder. It must read generated streams, which use choices that our encoders never make,
// and must accept or refuse a mutated stream just as the reference decoder does.
void expectGeneratedStreamsDecode(const Backend& backend);
void expectAgreementOnMutations(const Backend& backend);

// These check the decoder of `screen` alone.
void expectLongChainsDecode(const Backend& backend);
void expectStreamsAtTheLimitsDecode(const Backend& backend);
void expectEachBrokenRuleIsRefused(const Backend& backend);

}  // namespace rdv::test
