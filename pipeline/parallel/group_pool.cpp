#include "pipeline/parallel/group_pool.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "core/error_handling.h"
#include "platform/machine_memory.h"

namespace rdv {
namespace {

// Groups differ in length, so the workers may run this far ahead of the oldest one.
constexpr size_t kGroupsPerWorker = 4;

}  // namespace

// A quarter is left for the other stages of the job, and for other programs.
uint64_t GroupPool::usableMemory(uint64_t maxMemory) { return std::min(maxMemory, availableMemoryBytes() / 4 * 3); }

GroupPool::GroupPool(Options options, Client& client)
    : options_(std::move(options)),
      client_(client),
      maxHeldBytes_(maxHeldBytes(options_.maxMemory)),
      pool_(static_cast<int>(options_.threads) + 1),
      tasks_(pool_.makeGroup()) {}

GroupPool::~GroupPool() {
  abandoned_ = true;
  tasks_->cancel();
}

void GroupPool::add(PacketBatch batch) {
  const auto data = std::make_shared<const std::vector<uint8_t>>(std::move(batch.data));
  for (PacketBatch::Entry& entry : batch.entries) {
    if (!entry.track && (seenGroups_ == 0 || client_.startsGroup(entry))) {
      if (seenGroups_ > 0) closeGroup();  // Track packets before the first frame belong to the first group.
      ++seenGroups_;
    }
    size_t bytes = sizeof entry + (entry.track ? entry.track->data.size() : entry.frame.bytes);
    if (open_.parts.empty() || open_.parts.back().data != data) {
      open_.parts.push_back({{.codec = batch.codec}, open_.parts.empty() && !passesThrough_, data});
      bytes += sizeof(Part);
    }
    PacketBatch& part = open_.parts.back().batch;
    if (entry.track) {
      part.add(*std::move(entry.track));
    } else {
      const Packet packet{entry.frame.kind, entry.frame.digest,
                          std::span(*data).subspan(entry.offset, entry.frame.bytes)};
      part.addBorrowed(entry.frame, packet).wanted = entry.wanted;
    }
    open_.bytes += bytes;
    heldBytes_ += bytes;
  }
  const auto cannotHold = [&] { return heldBytes_ > maxHeldBytes_ || options_.workers < 2; };
  while (!groups_.empty() && deliverOldest(cannotHold())) continue;
  passesThrough_ = passesThrough_ || cannotHold();
  if (passesThrough_) codeAlone(std::exchange(open_, {}));
}

void GroupPool::finish() {
  passesThrough_ = passesThrough_ || seenGroups_ < 2;
  closeGroup();
  while (!groups_.empty()) deliverOldest(true);
  client_.endAlone();
}

void GroupPool::closeGroup() {
  if (std::exchange(passesThrough_, false)) return codeAlone(std::exchange(open_, {}));
  {
    const std::scoped_lock lock(mutex_);
    groups_.push_back(std::exchange(open_, {}));
    startWorkers();
  }
  while (groups_.size() > kGroupsPerWorker * options_.workers) deliverOldest(true);
}

bool GroupPool::deliverOldest(bool waits) {
  std::unique_lock lock(mutex_);
  Group& oldest = groups_.front();
  const auto hasNews = [&] {
    return !oldest.results.empty() || (oldest.state != State::kWaiting && oldest.state != State::kRunning);
  };
  while (options_.workers > 1 || !oldest.results.empty()) {
    startWorkers();
    if (!waits && !hasNews()) return false;
    await(lock, hasNews);
    if (oldest.results.empty()) {
      if (oldest.state != State::kRefused) break;
      retryWithFewerWorkers(lock);
      continue;
    }
    const PacketBatch result = std::move(oldest.results.front());
    oldest.results.pop_front();
    resultBytes_ -= result.heldBytes();
    const Part& part = oldest.parts[oldest.delivered++];
    lock.unlock();
    client_.deliver(part, result);
    lock.lock();
  }
  const Group group = std::move(oldest);
  groups_.pop_front();
  lock.unlock();

  if (group.state == State::kPassed) {
    heldBytes_ -= group.bytes;
  } else {
    codeAlone(group);
  }
  return true;
}

void GroupPool::codeAlone(const Group& group) {
  {
    std::unique_lock lock(mutex_);
    stopWorkers(lock);
    alone_ = true;
  }
  for (size_t index = 0; index < group.parts.size(); ++index)
    client_.codeAlone(group.parts[index], index < group.delivered);
  heldBytes_ -= group.bytes;
}

// Workers call this too. They never reach `endAlone`, because none of them runs while `alone_` is set.
void GroupPool::startWorkers() {
  for (Group& group : groups_) {
    if (options_.workers < 2 || posted_ == options_.workers || paused_ || abandoned_) return;
    if (resultBytes_ > maxHeldBytes_ && &group != &groups_.front()) return;
    if (group.state != State::kWaiting) continue;
    if (std::exchange(alone_, false)) client_.endAlone();
    tasks_->post(0, [this, &group] { runWorker(group); });
    group.state = State::kRunning;
    ++posted_;
  }
}

void GroupPool::stopWorkers(std::unique_lock<std::mutex>& lock) {
  paused_ = true;
  await(lock, [&] { return posted_ == 0; });
  idleTranscoders_.clear();
  paused_ = false;
}

void GroupPool::retryWithFewerWorkers(std::unique_lock<std::mutex>& lock) {
  stopWorkers(lock);
  options_.workers = options_.workers * 7 / 8;
  for (Group& group : groups_) {
    if (group.state == State::kRefused) group.state = State::kWaiting;
  }
}

// If no thread comes, the system has refused to start one, and this thread does the work itself.
void GroupPool::await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& done) {
  constexpr std::chrono::milliseconds kPatience{50};
  while (!progressed_.wait_for(lock, kPatience, done)) {
    if (begun_ > 0) continue;
    lock.unlock();
    tasks_->runUntil([&] {
      const std::scoped_lock inner(mutex_);
      return posted_ == 0 || begun_ > 0;
    });
    lock.lock();
  }
}

void GroupPool::runWorker(Group& group) {
  std::unique_lock lock(mutex_);
  ++begun_;
  std::unique_ptr<Transcoder> transcoder;
  if (!idleTranscoders_.empty()) {
    transcoder = std::move(idleTranscoders_.back());
    idleTranscoders_.pop_back();
  }
  lock.unlock();
  const State outcome = tryGroup(group, transcoder);
  if (outcome != State::kPassed) transcoder.reset();

  lock.lock();
  group.state = outcome;
  paused_ = paused_ || outcome != State::kPassed;
  --begun_;
  --posted_;
  progressed_.notify_one();
  if (transcoder) idleTranscoders_.push_back(std::move(transcoder));
  startWorkers();
}

GroupPool::State GroupPool::tryGroup(Group& group, std::unique_ptr<Transcoder>& transcoder) {
  try {
    if (!transcoder) {
      const uint64_t packetBytes = maxHeldBytes_ * (options_.target ? 4 : 1);
      transcoder = std::make_unique<Transcoder>(options_.makeDecoder, options_.target,
                                                (options_.maxMemory - packetBytes) / options_.workers, pool_.runtime());
    }
    for (size_t index = 0; index < group.parts.size(); ++index) {
      if (abandoned_) return State::kRefused;
      const Part& part = group.parts[index];
      PacketBatch result = transcoder->transcode(part.batch, part.startsGroup, maxHeldBytes_ / options_.workers);
      const std::scoped_lock lock(mutex_);
      if (index < group.delivered + group.results.size()) continue;  // An earlier try has come this far.
      if (resultBytes_ + result.heldBytes() > 2 * maxHeldBytes_) return State::kFailed;
      resultBytes_ += group.results.emplace_back(std::move(result)).heldBytes();
      if (&group == &groups_.front()) progressed_.notify_one();
    }
    return State::kPassed;
  } catch (const Error& error) {
    return isBadData(error) ? State::kFailed : State::kRefused;
  } catch (const std::bad_alloc&) {
    return State::kRefused;
  } catch (const std::exception&) {
    return State::kFailed;  // The client has no limit on its results, and reports any other cause when it meets it.
  }
}

}  // namespace rdv
