#pragma once

#include <cstddef>
#include <cstdint>

#include "codec/screen/encode/batch.h"

// The interface between the encoder's host code (PlaneEncoder) and the device that runs its passes. cpu_backend.h
// implements it for the CPU, and gpu/screen/backend.cu for CUDA.
namespace rdv::screen {

// The encoder's passes over a batch, in order. The jobs of a pass are independent of each other. passes/dispatch.h says
// which function runs each job, and docs/screen.md gives an overview.
enum class Pass : uint8_t {
  kStart,           // finds the frames that change this plane
  kActivity,        // finds the tiles that keep changing
  kPrepare,         // clears each frame's tables, and widens its words to 32 bits
  kAnchors,         // finds and hashes the anchors
  kIndex,           // fills each frame's hash table, if kAnchors has not
  kVote,            // votes for motion vectors into the previous frame
  kCountVotes,      // lists the winners
  kSettle,          // finds the tiles that one of them explains whole
  kNovelty,         // measures what those vectors do not explain
  kSchedule,        // places key frames and fills reference slots
  kVoteSlots,       // votes for motion vectors into the reference slots
  kCountSlotVotes,  // lists the winners
  kBases,           // chooses each block's base
  kCopies,          // searches for block copies
  kDetail,          // chooses each block's mode, and lists the literals
  kPlan,            // cuts each frame into segments
  kKeep,            // saves the references that the next batch needs
  kColours,         // codes literals by the colour cache and the palette; it may run beside kKeep
  kSymbols,         // lists and counts each segment's symbols
  kTables,          // decides which frequency tables to replace
  kCode,            // runs the rANS encoder
};
inline constexpr int kPasses = static_cast<int>(Pass::kCode) + 1;

class EncodeBackend {
 public:
  virtual ~EncodeBackend() = default;

  // Returns zeroed memory of the device.
  virtual Block allocate(size_t bytes) = 0;
  // Both are ordered with the passes. The host's bytes may be reused, or read, as soon as the call returns.
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;
  // Makes bytes of the device readable on the host, without a copy if it can. They last until the next borrow or run.
  virtual const uint8_t* borrow(const uint8_t* from, size_t bytes) = 0;
  // Starts all passes over the batch. It need not wait for them.
  virtual void run(const Batch& batch) = 0;
};

}  // namespace rdv::screen
