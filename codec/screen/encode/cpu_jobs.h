#pragma once

#include <array>

#include "codec/screen/encode/backend.h"

// The encoder's passes, compiled for the CPU in a scalar and a SIMD variant that give the same bytes. The backend in
// cpu_backend.h calls them.
namespace rdv::screen {

// Runs a range of one pass's jobs on the calling thread.
using JobRunner = void (*)(const Batch& batch, int first, int end);
using JobRunners = std::array<JobRunner, kPasses>;

JobRunners scalarJobRunners();
JobRunners simdJobRunners();

}  // namespace rdv::screen
