#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/screen/encode/batch.h"

namespace rdv::screen {

// The encoder's passes over a batch, in order. The jobs of one are independent of each other.
enum class Pass : uint8_t {
  kStart,
  kPrepare,
  kAnchors,
  kIndex,
  kVote,
  kCountVotes,
  kNovelty,
  kSchedule,
  kVoteSlots,
  kCountSlotVotes,
  kBases,
  kRects,
  kDetail,
  kPlan,
  kKeep,
  kColours,  // needs nothing of kKeep
  kSymbols,
  kTables,
  kCode,
};
inline constexpr int kStages = static_cast<int>(Pass::kCode) + 1;

// A device that runs the stages.
class EncodeBackend {
 public:
  virtual ~EncodeBackend() = default;

  // Zeroed.
  virtual Block allocate(size_t bytes) = 0;
  // Both are ordered with the stages. The host's bytes may be reused, or read, on return.
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;
  // As download(), to memory of the machine's choice, which lasts until the next such call or run.
  virtual const uint8_t* borrow(const uint8_t* from, size_t bytes) = 0;
  // All stages. It need not wait for them.
  virtual void run(const Batch& batch) = 0;
};

}  // namespace rdv::screen
