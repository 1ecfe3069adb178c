#include "cli/batch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <new>

#include "cli/report/console.h"
#include "cli/report/print.h"
#include "cli/signals.h"
#include "core/runtime/parallel.h"
#include "platform/files/file_io.h"
#include "platform/files/folders.h"
#include "platform/machine_memory.h"
#include "platform/text.h"
#include "platform/threads/memory_budget.h"
#include "platform/threads/worker_pool.h"
#include "platform/threads/worker_thread.h"

namespace rdv::cli {
namespace {

// Throws if the task cannot start, and creates the folder for its output where that is wanted.
void prepareTask(const Task& task, const AccessLimit& access) {
  if (task.error) throw Error(*task.error);
  if (task.input == "-" && isatty(STDIN_FILENO) != 0) throw Error(ErrorKind::kUsage, "standard input is a terminal");
  if (!task.makeFolder) return;
  // A derived output lies in folders that mirror the input's: one for each folder in the task's name, and the output
  // folder itself.
  const size_t mirroredLevels = task.outputIsDerived ? std::ranges::count(task.name, '/') + 1 : 0;
  makeFolders(parentFolder(task.output), access, parentFolder(task.input), mirroredLevels);
}

// Returns the permissions for the task's output, which must be no wider than those of any file that the job reads.
AccessLimit accessLimitFor(const Task& task, const Batch& batch) {
  AccessLimit access;
  access.addSource(task.input);
  for (const std::string& path : batch.otherInputs) access.addSource(path);
  return access;
}

// A job that fails may still report the files that it has kept, so they are synced either way.
void runAndSync(const Job& job, const Context& context, Report& report) {
  try {
    job(context, report);
  } catch (const Error&) {
    context.guard.syncPending();
    throw;
  }
  context.guard.syncPending();
}

// Runs the job and stores any failure in the report. Only a broken pipe is thrown, since that ends the whole batch.
void runTask(const Task& task, const Job& job, const Context& context, Report& report) {
  const auto start = std::chrono::steady_clock::now();
  try {
    prepareTask(task, context.guard.access());
    runAndSync(job, context, report);
    flushOut();
  } catch (const BrokenPipe&) {
    throw;
  } catch (const Error& error) {
    report.error = error;
  } catch (const std::bad_alloc&) {
    report.error = Error(ErrorKind::kFailed, "out of memory");
  } catch (const std::exception& error) {
    report.error = Error(ErrorKind::kFailed, error.what());
  }
  if (report.error) report.error->inFile(inputName(task.input));
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Returns how many files to work on at once. One file cannot keep many threads busy, since it is read and decoded in
// order, but each further file costs memory.
size_t chooseParallelJobs(const CommonFlags& flags, const Batch& batch) {
  constexpr size_t kThreadsPerJob = 4;
  constexpr size_t kMaxJobsOnCpu = 8;
  constexpr size_t kMaxJobsOnGpu = 2;
  uint64_t totalBytes = 0;
  uint64_t largestBytes = 1;
  for (const Task& task : batch.tasks) {
    if (batch.printsResults || task.input == "-" || isStream(task.input)) return 1;
    std::error_code failure;
    const uint64_t bytes = std::filesystem::file_size(task.input, failure);
    totalBytes += failure ? 0 : bytes;
    largestBytes = std::max(largestBytes, failure ? 0 : bytes);
  }
  if (flags.parallelJobs > 0) return std::min<size_t>(flags.parallelJobs, batch.tasks.size());
  const bool gpu = flags.runtime.device.kind == DeviceRequest::Kind::kCuda;
  // A file that is much larger than the others would run on alone, with only its share of the threads. So no more jobs
  // run at once than the number of times that the largest file fits into the total.
  const size_t usefulJobs = (totalBytes + largestBytes / 2) / largestBytes;
  if (batch.memoryOfSerialJob) return std::clamp<size_t>(usefulJobs, 1, threadCount());
  return std::clamp<size_t>(std::min(usefulJobs, threadCount() / kThreadsPerJob), 1,
                            gpu ? kMaxJobsOnGpu : kMaxJobsOnCpu);
}

// Returns the batch's job, made to wait until it fits into half of the memory beside those that are running.
Job waitingForMemory(const Batch& batch) {
  return [&batch, budget = std::make_shared<MemoryBudget>(machineMemoryBytes() / 2)](const Context& context,
                                                                                     Report& report) {
    budget->run(batch.memoryOfSerialJob(context, report.input), [&] { batch.job(context, report); });
  };
}

}  // namespace

int runBatch(const std::string& tool, const CommonFlags& flags, const Batch& batch) {
  Interruption interruption;
  const SignalWatcher signals(interruption);
  const PoolScope pool(poolSizeFor(flags.runtime.threads));
  OutputGuard guard(flags.force, std::ranges::any_of(batch.tasks, &Task::outputIsDerived));
  for (const Task& task : batch.tasks) {
    guard.protectInput(task.input);
    guard.reserve(task.output);
  }
  for (const std::string& path : batch.otherInputs) guard.protectInput(path);
  Console console(tool, flags, batch);

  const size_t workerCount = chooseParallelJobs(flags, batch);
  const bool limitsMemory = batch.memoryOfSerialJob && workerCount > 1 && flags.parallelJobs == 0;
  const Job job = limitsMemory ? waitingForMemory(batch) : batch.job;
  RuntimeOptions runtime = flags.runtime;
  runtime.device.jobs = batch.tasks.size();
  if (flags.verbose) {
    runtime.onGpuFallback = [&](const std::string& cause) {
      printError(fmt::format("{}: going on without the GPU: {}\n", tool, printable(cause)));
    };
  }
  if (workerCount > 1) runtime.threads = std::max(1, threadCount() / static_cast<int>(workerCount));
  // Each worker claims the next task until none is left. A worker that throws stops the others from claiming more.
  std::atomic<size_t> nextTask = 0;
  const auto runWorker = [&] {
    try {
      for (size_t i = 0; !interruption.finishRequested() && (i = nextTask++) < batch.tasks.size();) {
        const Task& task = batch.tasks[i];
        Report report{.input = task.input, .output = task.output, .passedOver = task.passedOver};
        OutputGuard jobGuard = guard.forJob(
            {task.output, accessLimitFor(task, batch), std::bind_front(&Console::warn, &console, i, task.input)});
        runTask(task, job, {runtime, jobGuard, interruption, std::bind_front(&Console::progress, &console, i)}, report);
        console.finish(i, std::move(report));
      }
    } catch (...) {
      nextTask = batch.tasks.size();
      throw;
    }
  };
  if (workerCount == 1) runWorker();
  std::vector<WorkerThread> workers(workerCount > 1 ? workerCount : 0);
  for (WorkerThread& worker : workers) {
    worker.start([&](const std::stop_token& /*stop*/) {
      const PoolScope workerPool(runtime.threads);
      runWorker();
    });
  }
  for (const WorkerThread& worker : workers) worker.wait();
  return console.close();
}

}  // namespace rdv::cli
