#include <utility>

#include "codec/screen/encode/cpu_jobs.h"
#include "codec/screen/encode/stages.h"

namespace rdv::screen {
namespace {

template <Pass kStage>
void runJobs(const Batch& batch, int first, int end) {
  SharedScratch near;
  GlobalScratch far;
  for (int job = first; job < end; ++job) runJob<kStage>(SerialTeam{&near, &far}, batch, job);
}

}  // namespace

JobRunners scalarJobRunners() {
  return []<int... kStage>(std::integer_sequence<int, kStage...>) {
    return JobRunners{runJobs<static_cast<Pass>(kStage)>...};
  }
  (std::make_integer_sequence<int, kStages>());
}

}  // namespace rdv::screen
