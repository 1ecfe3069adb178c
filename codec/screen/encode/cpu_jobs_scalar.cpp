#include <utility>

#include "codec/screen/encode/cpu_jobs.h"
#include "codec/screen/encode/passes/dispatch.h"

// Compiles the encoder's passes with the scalar SerialTeam.
namespace rdv::screen {
namespace {

template <Pass kPass>
void runJobs(const Batch& batch, int first, int end) {
  SharedScratch shared;
  GlobalScratch global;
  TokenCounter counter;
  for (int job = first; job < end; ++job) runJob<kPass>(SerialTeam{&shared, &global, &counter}, batch, job);
}

}  // namespace

JobRunners scalarJobRunners() {
  return []<int... kPass>(std::integer_sequence<int, kPass...>) {
    return JobRunners{runJobs<static_cast<Pass>(kPass)>...};
  }
  (std::make_integer_sequence<int, kPasses>());
}

}  // namespace rdv::screen
