#include "pipeline/feed.h"

#include <algorithm>
#include <atomic>

#include "codec/tile_runs.h"
#include "gpu/device.h"

namespace rdv {
namespace {

constexpr size_t kQueueItems = 256;
// A batch is what has queued up, and more threads need longer ones.
constexpr size_t kQueueBytesPerThread = size_t{8} << 20;
constexpr int kMostQueueThreads = 12;
// A GPU wants batches, but pinning costs 0.6 ms a MiB.
constexpr size_t kPinnedQueueBytes = size_t{96} << 20;
constexpr size_t kMinQueuedPictures = 2;

// Unwinds the reading thread when nobody wants its items any more.
class Unwanted : public std::exception {};

size_t queueBytes(const Input& input, CudaIndex pinFor) {
  const size_t forCpu = kQueueBytesPerThread * std::clamp(threadCount(), 2, kMostQueueThreads);
  return std::max(pinFor ? kPinnedQueueBytes : forCpu, kMinQueuedPictures * input.firstVideo().format.bytes());
}

}  // namespace

Feed::Feed(Input& input, CudaIndex pinFor)
    : input_(input), pinFor_(pinFor), queue_(queueBytes(input, pinFor), kQueueItems) {
  reading_ = std::async(std::launch::async, [this] {
    const QueueCloser closer(queue_);
    if (pinFor_) gpu::useDevice(*pinFor_);
    input_.read(*this);
  });
}

Feed::~Feed() {
  input_.abandon();
  queue_.close();
}

bool Feed::next(Item& item) {
  item = {};  // or its picture would stay in the ring
  if (queue_.pop(item)) return true;
  if (reading_.valid()) reading_.get();
  return false;
}

bool Feed::nextIfReady(Item& item) {
  item = {};
  return queue_.popUntil(item, {}) == Queue<Item>::Popped::kItem;
}

void Feed::take(const Frame& frame) {
  const PictureFormat& format = frame.video->format;
  item_.frame = frame;
  const bool lasting = frame.source && frame.picture.data[0] != nullptr;
  if (lasting && !pinFor_) {
    push(format.bytes());
    return;
  }
  const bool shared = frame.repeat && newest_;
  if (!shared) {
    newest_.reset();
    newest_ = freePicture(format);
    if (frame.source) {
      frame.source->packInto(newest_->mutableView());
    } else {
      copyPixels(format, frame.picture, newest_->mutableView());
    }
  }
  item_.frame.source.reset();
  item_.frame.picture = newest_->view();
  item_.pooled = newest_;
  push(shared ? 0 : format.bytes());
}

void Feed::take(const TrackPacket& packet) {
  item_.track = packet;
  push(packet.data.size());
}

void Feed::push(size_t bytes) {
  if (!queue_.push(item_, bytes)) throw Unwanted();
}

std::shared_ptr<Picture> Feed::freePicture(const PictureFormat& format) {
  if (format != poolFormat_) {
    pool_.clear();
    poolFormat_ = format;
  }
  const auto found = std::ranges::find_if(pool_, [](const auto& picture) { return picture.use_count() == 1; });
  if (found == pool_.end()) {
    return pool_.emplace_back(std::make_shared<Picture>(format, pinFor_ ? gpu::allocatePinned : allocateHost));
  }
  // Pairs with the release by which the consumer dropped its reference, since use_count() orders nothing.
  std::atomic_thread_fence(std::memory_order_acquire);
  return *found;
}

}  // namespace rdv
