#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "pipeline/parallel/transcoder.h"
#include "platform/threads/worker_pool.h"

// Works on the groups of a stream side by side, for ParallelDecoder and ParallelEncoder. A group starts at a key frame,
// and depends on nothing before that.
//
// The packets are gathered into whole groups, and each group is given to one of several Transcoders, which each have an
// equal share of the memory. The client gets the groups back in order, and the oldest one while it is being worked on.
//
// - If that share of the memory is too small, the group is tried again with fewer workers.
// - The client codes a group alone, on its own thread, if the group is damaged, too large to hold, or the only one.
//   Errors, losses and the frames before them are therefore exactly those of one thread.
namespace rdv {

class GroupPool {
 public:
  // The entries of one batch that belong to one group.
  struct Part {
    PacketBatch batch;
    bool startsGroup = false;
    std::shared_ptr<const std::vector<uint8_t>> data;  // The batch borrows its packets from this.
  };

  // Its methods are called only within `add` and `finish`.
  class Client {
   public:
    virtual ~Client() = default;
    [[nodiscard]] virtual bool startsGroup(const PacketBatch::Entry& frame) const = 0;
    // Takes a part that a worker has finished, and the result of Transcoder::transcode.
    virtual void deliver(const Part& part, const PacketBatch& transcoded) = 0;
    // Takes a part that the client must code itself. No worker holds memory meanwhile. If a worker gave up in the
    // middle of the group, the parts before that come a second time, with `delivered` set.
    virtual void codeAlone(const Part& part, bool delivered) = 0;
    // Frees what `codeAlone` has needed, because the workers go on.
    virtual void endAlone() = 0;
  };

  struct Options {
    DecoderFactory makeDecoder;  // Several threads call it at once.
    std::optional<TranscodeTarget> target;
    size_t threads = 1;
    size_t workers = 1;  // The threads that have no group help the workers.
    uint64_t maxMemory = kDefaultMaxMemory;
  };

  // Returns the part of a memory limit that the machine can spare.
  static uint64_t usableMemory(uint64_t maxMemory);
  // Returns how many bytes of packets wait at most within a memory limit.
  static size_t maxHeldBytes(uint64_t maxMemory) { return maxMemory / 16; }

  GroupPool(Options options, Client& client);
  GroupPool(const GroupPool&) = delete;
  GroupPool& operator=(const GroupPool&) = delete;
  ~GroupPool();

  // Both may hand earlier parts to the client, and pass its errors on. `finish` hands over all that are left.
  void add(PacketBatch batch);
  void finish();

  // Returns whether the client has coded the newest group alone so far, and will also get the rest of it at once.
  [[nodiscard]] bool passesThrough() const { return passesThrough_; }
  // A client that works in this runtime gets help only from threads that have no group, so it never competes with them.
  [[nodiscard]] Runtime runtime() { return pool_.runtime(); }

 private:
  enum class State : uint8_t { kWaiting, kRunning, kPassed, kRefused, kFailed };

  struct Group {
    std::vector<Part> parts;
    size_t bytes = 0;
    State state = State::kWaiting;
    size_t delivered = 0;             // the number of parts that the client has had
    std::deque<PacketBatch> results;  // for the parts that follow those
  };

  void closeGroup();
  // Delivers what is finished of the oldest group, or with `waits` all of it. Returns whether that was all.
  bool deliverOldest(bool waits);
  void codeAlone(const Group& group);

  // The caller of these four holds `mutex_`.
  void startWorkers();
  // Waits until no worker runs, and frees their transcoders.
  void stopWorkers(std::unique_lock<std::mutex>& lock);
  void retryWithFewerWorkers(std::unique_lock<std::mutex>& lock);
  void await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& done);

  void runWorker(Group& group);
  State tryGroup(Group& group, std::unique_ptr<Transcoder>& transcoder);

  Options options_;  // `workers` changes only while none runs.
  Client& client_;
  size_t maxHeldBytes_;
  size_t heldBytes_ = 0;        // of the parts of `open_` and `groups_`
  Group open_;                  // the group whose end has not been added yet
  size_t seenGroups_ = 0;       // It counts `open_` once that has a frame.
  bool passesThrough_ = false;  // The parts of `open_` go to the client as they come.

  // This pool has a worker for each thread, since the calling thread mostly sleeps.
  WorkerPool pool_;
  std::unique_ptr<TaskGroup> tasks_;
  std::atomic<bool> abandoned_ = false;

  std::mutex mutex_;  // It guards the members below, and the groups' states and results.
  std::condition_variable progressed_;
  std::deque<Group> groups_;  // whole groups that have not been delivered yet
  std::vector<std::unique_ptr<Transcoder>> idleTranscoders_;
  size_t resultBytes_ = 0;  // No group starts above `maxHeldBytes_`, and workers give up above twice that.
  size_t posted_ = 0;       // the groups in the state kRunning
  size_t begun_ = 0;        // those of them that a thread has taken up
  bool paused_ = false;     // No group is started, because one has failed or the workers are being stopped.
  bool alone_ = false;      // The client has coded a group, and no worker has run since.
};

}  // namespace rdv
