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
// The packets are gathered into whole groups, and each group is tried by one of several lanes. A lane is a decoder with
// an equal share of the memory limit. The groups are then delivered in order:
//
// - A group that has passed is delivered without being decoded again.
// - A damaged group is decoded again by a single decoder with the caller's options, and so is one that is too large to
//   hold. Errors, losses and the frames before them are therefore exactly those of a BatchDecoder.
// - If a lane's share of the memory is too small, the group is tried again with fewer lanes.
namespace rdv {

class GroupChecker {
 public:
  // Returns whether there are threads for several lanes, and whether the file has several groups that are long enough
  // to gain from that, yet so small that some can be held at once.
  static bool suits(const FileSummary& file, const DecoderOptions& options);

  // `options` must deliver no pictures. The lanes' decoders come from `makeLaneDecoder`, which several threads call at
  // once. At most `maxLanes` run, on as many threads as the options' runtime has.
  GroupChecker(DecoderOptions options, DecoderFactory makeLaneDecoder, size_t maxLanes, Consumer& consumer);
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
  void startLanes();
  // Waits until no lane runs, and frees their decoders.
  void stopLanes(std::unique_lock<std::mutex>& lock);
  void await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& done);

  void runLane(Group& group);
  State tryGroup(const Group& group, std::unique_ptr<BatchDecoder>& decoder);

  DecoderOptions options_;
  DecoderFactory makeLaneDecoder_;
  Consumer& consumer_;
  size_t maxHeldBytes_;
  size_t heldBytes_ = 0;                // of `open_` and `groups_`
  Group open_;                          // the group whose end has not been read yet
  bool openIsTooLarge_ = false;         // Its parts go to the single decoder as they come.
  std::optional<BatchDecoder> single_;  // It never exists while a lane has a decoder.
  std::vector<Loss> losses_;

  // This pool has a worker for each thread of the runtime, since the calling thread mostly sleeps. Workers that have no
  // group help the decoders of the others.
  WorkerPool pool_;
  std::unique_ptr<TaskGroup> tasks_;
  std::atomic<bool> abandoned_ = false;

  std::mutex mutex_;  // It guards the members below, and the states of the groups.
  std::condition_variable laneEnded_;
  std::deque<Group> groups_;  // whole groups that have not been delivered yet
  std::vector<std::unique_ptr<BatchDecoder>> idleDecoders_;
  size_t lanes_;
  size_t posted_ = 0;    // the groups in the state kRunning
  size_t begun_ = 0;     // those of them that a thread has taken up
  bool paused_ = false;  // No group is started, because one has failed.
};

}  // namespace rdv
