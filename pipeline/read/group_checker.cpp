#include "pipeline/read/group_checker.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/error_handling.h"
#include "stream/observer.h"

namespace rdv {
namespace {

// Groups differ in length, so the decoders may run this far ahead of the oldest one.
constexpr size_t kGroupsPerDecoder = 4;

// Two threads share a decoder with little loss, and half as many decoders take half the memory.
constexpr size_t kThreadsPerDecoder = 2;
// Shorter groups cost more to hand over than they save.
constexpr int64_t kMinFramesPerGroup = 8;

// Returns the part of the memory limit that is set aside for packets. The decoders share the rest.
size_t maxHeldBytes(uint64_t maxMemory) { return std::min<uint64_t>(maxMemory / 16, 256 << 20); }

}  // namespace

bool GroupChecker::suits(const FileSummary& file, const DecoderOptions& options) {
  const size_t groups = file.index.keys.size();
  return groups > 1 && options.runtime.scheduler->threads() >= 2 * kThreadsPerDecoder &&
         file.index.frames >= kMinFramesPerGroup * std::ssize(file.index.keys) &&
         file.bytes / groups <= maxHeldBytes(options.maxMemory) / kGroupsPerDecoder;
}

GroupChecker::GroupChecker(DecoderOptions options, DecoderFactory makeParallelDecoder, size_t maxDecoders,
                           Consumer& consumer)
    : options_(std::move(options)),
      makeParallelDecoder_(std::move(makeParallelDecoder)),
      consumer_(consumer),
      maxHeldBytes_(maxHeldBytes(options_.maxMemory)),
      pool_(static_cast<int>(options_.runtime.scheduler->threads()) + 1),
      tasks_(pool_.makeGroup()),
      decoderCount_(std::min(maxDecoders, options_.runtime.scheduler->threads() / kThreadsPerDecoder)) {}

GroupChecker::~GroupChecker() {
  abandoned_ = true;
  tasks_->cancel();
}

void GroupChecker::add(PacketBatch batch) {
  const auto owner = std::make_shared<const PacketBatch>(std::move(batch));
  for (const PacketBatch::Entry& entry : owner->entries) {
    if (!entry.track && entry.frame.kind == FrameKind::kKey) closeGroup();
    if (open_.parts.empty() || open_.parts.back().owner != owner)
      open_.parts.push_back({owner, {.codec = owner->codec}});
    PacketBatch& part = open_.parts.back().batch;
    if (entry.track) {
      part.add(*entry.track);
    } else {
      part.addBorrowed(entry.frame, owner->packetOf(entry)).wanted = entry.wanted;
    }
    // The owner and the part each hold the entry, and each a copy of a track's packet.
    const size_t bytes = 2 * sizeof entry + (entry.track ? 2 * entry.track->data.size() : entry.frame.bytes);
    open_.bytes += bytes;
    heldBytes_ += bytes;
  }
  while (heldBytes_ > maxHeldBytes_ && !groups_.empty()) deliverOldest();
  openIsTooLarge_ = openIsTooLarge_ || heldBytes_ > maxHeldBytes_;
  if (openIsTooLarge_) decodeAlone(std::exchange(open_, {}));
}

void GroupChecker::finish() {
  closeGroup();
  while (!groups_.empty()) deliverOldest();
  dropSingleDecoder();
}

void GroupChecker::closeGroup() {
  if (std::exchange(openIsTooLarge_, false)) return decodeAlone(std::exchange(open_, {}));
  if (open_.parts.empty()) return;
  {
    const std::scoped_lock lock(mutex_);
    groups_.push_back(std::exchange(open_, {}));
    startChecks();
  }
  while (groups_.size() > kGroupsPerDecoder * decoderCount_) deliverOldest();
}

void GroupChecker::deliverOldest() {
  std::unique_lock lock(mutex_);
  const State& state = groups_.front().state;
  while (decoderCount_ > 1) {
    startChecks();
    await(lock, [&] { return state != State::kWaiting && state != State::kRunning; });
    if (state != State::kRefused) break;
    stopChecks(lock);
    decoderCount_ = decoderCount_ * 2 / 3;
    for (Group& group : groups_) {
      if (group.state == State::kRefused) group.state = State::kWaiting;
    }
  }
  const Group group = std::move(groups_.front());
  groups_.pop_front();
  lock.unlock();

  if (group.state != State::kPassed) return decodeAlone(group);
  BatchDecoder lister({.makeDecoder = nullptr});
  for (const Part& part : group.parts) lister.decode(part.batch, consumer_);
  heldBytes_ -= group.bytes;
}

void GroupChecker::decodeAlone(const Group& group) {
  {
    std::unique_lock lock(mutex_);
    stopChecks(lock);
  }
  if (!single_) single_.emplace(options_);
  for (const Part& part : group.parts) single_->decode(part.batch, consumer_);
  heldBytes_ -= group.bytes;
}

void GroupChecker::dropSingleDecoder() {
  if (single_) losses_.insert(losses_.end(), single_->losses().begin(), single_->losses().end());
  single_.reset();
}

void GroupChecker::startChecks() {
  for (Group& group : groups_) {
    if (decoderCount_ < 2 || posted_ == decoderCount_ || paused_ || abandoned_) return;
    if (group.state != State::kWaiting) continue;
    dropSingleDecoder();
    tasks_->post(0, [this, &group] { runCheck(group); });
    group.state = State::kRunning;
    ++posted_;
  }
}

void GroupChecker::stopChecks(std::unique_lock<std::mutex>& lock) {
  paused_ = true;
  await(lock, [&] { return posted_ == 0; });
  idleDecoders_.clear();
  paused_ = false;
}

// If no worker comes, the system has refused to start one, and this thread runs the checks itself.
void GroupChecker::await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& done) {
  constexpr std::chrono::milliseconds kPatience{50};
  while (!checkEnded_.wait_for(lock, kPatience, done)) {
    if (begun_ > 0) continue;
    lock.unlock();
    tasks_->runUntil([&] {
      const std::scoped_lock inner(mutex_);
      return posted_ == 0 || begun_ > 0;
    });
    lock.lock();
  }
}

void GroupChecker::runCheck(Group& group) {
  std::unique_lock lock(mutex_);
  ++begun_;
  std::unique_ptr<BatchDecoder> decoder;
  if (!idleDecoders_.empty()) {
    decoder = std::move(idleDecoders_.back());
    idleDecoders_.pop_back();
  }
  lock.unlock();
  const State outcome = tryGroup(group, decoder);
  if (outcome != State::kPassed) decoder.reset();

  lock.lock();
  group.state = outcome;
  paused_ = paused_ || outcome != State::kPassed;
  --begun_;
  --posted_;
  checkEnded_.notify_one();
  if (decoder) idleDecoders_.push_back(std::move(decoder));
  startChecks();
}

// `decoderCount_` changes only while no check runs.
GroupChecker::State GroupChecker::tryGroup(const Group& group, std::unique_ptr<BatchDecoder>& decoder) {
  try {
    if (!decoder) {
      decoder = std::make_unique<BatchDecoder>(
          DecoderOptions{.delivery = Delivery::kNowhere,
                         .maxMemory = (options_.maxMemory - maxHeldBytes_) / decoderCount_,
                         .makeDecoder = makeParallelDecoder_,
                         .runtime = pool_.runtime()});
    }
    Observer nobody(nullptr, [](const Frame& /*frame*/) {});
    for (const Part& part : group.parts) {
      if (abandoned_) return State::kRefused;
      decoder->decode(part.batch, nobody);
    }
    return State::kPassed;
  } catch (const Error& error) {
    return isBadData(error) ? State::kDamaged : State::kRefused;
  } catch (const std::bad_alloc&) {
    return State::kRefused;
  }
}

}  // namespace rdv
