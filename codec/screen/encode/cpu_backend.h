#pragma once

#include <cstring>
#include <memory>
#include <utility>

#include "codec/screen/encode/cpu_encoder.h"
#include "codec/screen/encode/cpu_jobs.h"
#include "core/runtime/parallel.h"

namespace rdv::screen {

// Runs each of the encoder's passes as a parallel loop on the CPU.
class CpuBackend final : public EncodeBackend {
 public:
  explicit CpuBackend(bool scalar, TokenCountSink countSink = nullptr)
      : runners_(scalar ? scalarJobRunners() : simdJobRunners()), countSink_(std::move(countSink)) {}

  Block allocate(size_t bytes) override { return allocateHost(bytes); }
  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  const uint8_t* borrow(const uint8_t* from, size_t /*bytes*/) override { return from; }
  void run(const Batch& batch) override;

  // Runs only these passes and those between them.
  void runPasses(const Batch& batch, Pass firstPass, Pass lastPass);

 private:
  void reportTokenCounts(const Batch& batch) const;
  [[nodiscard]] int jobsPerTask(const Batch& batch, Pass pass, int jobs) const;

  JobRunners runners_;
  TokenCountSink countSink_;  // It is empty except in training.
  std::unique_ptr<TaskGroup> group_ = makeTaskGroup();
};

}  // namespace rdv::screen
