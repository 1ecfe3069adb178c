#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "container/index.h"
#include "platform/threads/worker_pool.h"
#include "stream/batch_decoder.h"

// Checks the groups of a file side by side, for RdvInput. The threads of one decoder meet after every frame, which
// costs much where frames change little, whereas groups depend on nothing but their own key frames.
//
// The packets are gathered into whole groups, and each group is tried by one of several parallel decoders, which
// each have an equal share of the memory limit. The groups are then delivered in order:
//
// - A group that has passed is delivered without being decoded again.
// - A damaged group is decoded again by a single decoder with the caller's options, and so is one that is too large to
//   hold. Errors, losses and the frames before them are therefore exactly those of a BatchDecoder.
// - If that share of the memory is too small, the group is tried again with fewer decoders.
namespace rdv {

class GroupChecker {
 public:
  // Returns whether there are threads for several decoders, and whether the file has several groups that are long
  // enough to gain from that, yet so small that some can be held at once.
  static bool suits(const FileSummary& file, const DecoderOptions& options);

  // `options` must deliver no pictures. The parallel decoders come from `makeParallelDecoder`, which several threads
  // call at once. At most `maxDecoders` run, on as many threads as the options' runtime has.
  GroupChecker(DecoderOptions options, DecoderFactory makeParallelDecoder, size_t maxDecoders, Consumer& consumer);
  GroupChecker(const GroupChecker&) = delete;
  GroupChecker& operator=(const GroupChecker&) = delete;
  ~GroupChecker();

  // These two work like BatchDecoder::decode, except that a frame may be delivered, or its error thrown, by a later
  // call.
  void add(PacketBatch batch);
  void finish();

  // Lists what DecoderOptions::skipsDamage has skipped. It is complete after `finish`.
  [[nodiscard]] const std::vector<Loss>& losses() const { return losses_; }

 private:
  enum class State : uint8_t { kWaiting, kRunning, kPassed, kDamaged, kRefused };

  // The entries of one batch that belong to one group.
  struct Part {
    std::shared_ptr<const PacketBatch> owner;
    PacketBatch batch;  // It borrows the owner's packets.
  };
  struct Group {
    std::vector<Part> parts;
    size_t bytes = 0;
    State state = State::kWaiting;
  };

  void closeGroup();
  void deliverOldest();
  void decodeAlone(const Group& group);
  void dropSingleDecoder();

  // The caller of these three holds `mutex_`.
  void startChecks();
  // Waits until no check runs, and frees the parallel decoders.
  void stopChecks(std::unique_lock<std::mutex>& lock);
  void await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& done);

  void runCheck(Group& group);
  State tryGroup(const Group& group, std::unique_ptr<BatchDecoder>& decoder);

  DecoderOptions options_;
  DecoderFactory makeParallelDecoder_;
  Consumer& consumer_;
  size_t maxHeldBytes_;
  size_t heldBytes_ = 0;                // of `open_` and `groups_`
  Group open_;                          // the group whose end has not been read yet
  bool openIsTooLarge_ = false;         // Its parts go to the single decoder as they come.
  std::optional<BatchDecoder> single_;  // It never exists while a parallel decoder does.
  std::vector<Loss> losses_;

  // This pool has a worker for each thread of the runtime, since the calling thread mostly sleeps. Workers that have no
  // group help the decoders of the others.
  WorkerPool pool_;
  std::unique_ptr<TaskGroup> tasks_;
  std::atomic<bool> abandoned_ = false;

  std::mutex mutex_;  // It guards the members below, and the states of the groups.
  std::condition_variable checkEnded_;
  std::deque<Group> groups_;  // whole groups that have not been delivered yet
  std::vector<std::unique_ptr<BatchDecoder>> idleDecoders_;
  size_t decoderCount_;
  size_t posted_ = 0;    // the groups in the state kRunning
  size_t begun_ = 0;     // those of them that a thread has taken up
  bool paused_ = false;  // No group is started, because one has failed.
};

}  // namespace rdv
