#pragma once

#include <array>

#include "codec/screen/encode/backend.h"

namespace rdv::screen {

// For each stage, a function that runs a range of its jobs on this thread.
using JobRunner = void (*)(const Batch& batch, int first, int end);
using JobRunners = std::array<JobRunner, kStages>;

JobRunners scalarJobRunners();
JobRunners simdJobRunners();

}  // namespace rdv::screen
