#include "cli/batch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <new>

#include "cli/report/console.h"
#include "cli/report/print.h"
#include "cli/signals.h"
#include "core/parallel.h"
#include "platform/files/file_io.h"
#include "platform/files/folders.h"
#include "platform/text.h"
#include "platform/threads/worker_pool.h"
#include "platform/threads/worker_thread.h"

namespace rdv::cli {
namespace {

void prepare(const Task& task, const AccessLimit& access) {
  if (task.error) throw Error(*task.error);
  if (task.input == "-" && isatty(STDIN_FILENO) != 0) throw Error(ErrorKind::kUsage, "standard input is a terminal");
  if (!task.makeFolder) return;
  // The output's folders mirror those of the input as far as the task's name reaches.
  const size_t mirroredLevels = task.derived ? std::ranges::count(task.name, '/') + 1 : 0;
  makeFolders(folderOf(task.output), access, folderOf(task.input), mirroredLevels);
}

AccessLimit accessOf(const Task& task, const Batch& batch) {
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

void attempt(const Task& task, const Job& job, const Context& context, Report& report) {
  const auto start = std::chrono::steady_clock::now();
  try {
    prepare(task, context.guard.access());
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

// One file cannot keep many threads busy, since it is read and decoded in order. Each further file costs its memory.
size_t filesAtOnce(const CommonFlags& flags, const Batch& batch) {
  constexpr size_t kThreadsForEach = 4;
  constexpr size_t kMaxOnCpu = 8;
  constexpr size_t kMaxOnGpu = 2;
  uint64_t total = 0;
  uint64_t largest = 1;
  for (const Task& task : batch.tasks) {
    if (batch.printsLines || task.input == "-" || isStream(task.input)) return 1;
    std::error_code failure;
    const uint64_t bytes = std::filesystem::file_size(task.input, failure);
    total += failure ? 0 : bytes;
    largest = std::max(largest, failure ? 0 : bytes);
  }
  if (flags.atOnce > 0) return std::min<size_t>(flags.atOnce, batch.tasks.size());
  const bool gpu = flags.resources.device.kind == DeviceRequest::Kind::kCuda;
  // A file that outweighs the others would be left to end alone, with only its share of the threads.
  const size_t useful = (total + largest / 2) / largest;
  return std::clamp<size_t>(std::min(useful, threadCount() / kThreadsForEach), 1, gpu ? kMaxOnGpu : kMaxOnCpu);
}

}  // namespace

int runBatch(const std::string& tool, const CommonFlags& flags, const Batch& batch) {
  Interruption interruption;
  const SignalWatcher signals(interruption);
  const PoolScope pool(poolSizeFor(flags.resources.threads));
  OutputGuard guard(flags.force, std::ranges::any_of(batch.tasks, &Task::derived));
  for (const Task& task : batch.tasks) {
    guard.protectInput(task.input);
    guard.reserve(task.output);
  }
  for (const std::string& path : batch.otherInputs) guard.protectInput(path);
  Console console(tool, flags, batch);

  const size_t lanes = filesAtOnce(flags, batch);
  RuntimeOptions resources = flags.resources;
  resources.device.jobs = batch.tasks.size();
  if (flags.verbose) {
    resources.onGpuFallback = [&](const std::string& cause) {
      printError(fmt::format("{}: going on without the GPU: {}\n", tool, printable(cause)));
    };
  }
  if (lanes > 1) resources.threads = std::max(1, threadCount() / static_cast<int>(lanes));
  std::atomic<size_t> next = 0;
  const auto runLane = [&] {
    try {
      for (size_t i = 0; !interruption.finishRequested() && (i = next++) < batch.tasks.size();) {
        const Task& task = batch.tasks[i];
        Report report{.input = task.input, .output = task.output, .passedOver = task.passedOver};
        OutputGuard jobGuard = guard.forJob(
            {task.output, accessOf(task, batch), std::bind_front(&Console::warn, &console, i, task.input)});
        attempt(task, batch.job, {resources, jobGuard, interruption, std::bind_front(&Console::progress, &console, i)},
                report);
        console.finish(i, std::move(report));
      }
    } catch (...) {
      next = batch.tasks.size();
      throw;
    }
  };
  if (lanes == 1) runLane();
  std::vector<WorkerThread> running(lanes > 1 ? lanes : 0);
  for (WorkerThread& lane : running) {
    lane.start([&](const std::stop_token& /*stop*/) {
      const PoolScope lanePool(resources.threads);
      runLane();
    });
  }
  for (const WorkerThread& lane : running) lane.wait();
  return console.close();
}

}  // namespace rdv::cli
