#include "pipeline/read/read_ahead.h"

#include <algorithm>
#include <utility>

#include "core/runtime/parallel.h"
#include "gpu/runtime/device.h"

namespace rdv {
namespace {

constexpr size_t kQueueItems = 256;
// The encoder takes whatever has queued up as one batch, and more threads need longer batches.
constexpr size_t kQueueBytesPerThread = size_t{8} << 20;
constexpr int kMaxQueueThreads = 12;
// A GPU needs long batches, but pinning memory costs 0.6 ms a MiB.
constexpr size_t kPinnedQueueBytes = size_t{96} << 20;
constexpr size_t kDeviceQueueBytes = size_t{512} << 20;
constexpr size_t kMinQueuedPictures = 2;

// Unwinds the reading thread when nobody wants its items any more.
class Abandoned : public std::exception {};

size_t queueBytes(const Input& input, const ReadAhead::Options& options) {
  const size_t forCpu = kQueueBytesPerThread * std::clamp(threadCount(), 2, kMaxQueueThreads);
  const size_t forGpu = options.onDevice ? kDeviceQueueBytes : kPinnedQueueBytes;
  return std::max(options.pinFor ? forGpu : forCpu, kMinQueuedPictures * input.firstVideo().format.bytes());
}

}  // namespace

ReadAhead::ReadAhead(Input& input, Options options)
    : input_(input),
      options_(options),
      queue_(queueBytes(input, options), kQueueItems),
      pool_(options.onDevice ? gpu::allocateDevice
            : options.pinFor ? gpu::allocatePinned
                             : allocateHost) {
  thread_.start(
      [this](const std::stop_token& /*stop*/) {
        if (options_.pinFor) gpu::useDevice(*options_.pinFor);
        input_.read(*this);
      },
      [this] { queue_.close(); });
}

ReadAhead::~ReadAhead() {
  input_.abandon();
  queue_.close();
}

bool ReadAhead::next(StreamItem& item) {
  item = {};  // The queue swaps items, so the old picture would otherwise stay alive in it.
  if (queue_.pop(item)) return true;
  if (!std::exchange(ended_, true)) thread_.wait();
  return false;
}

bool ReadAhead::nextIfReady(StreamItem& item) {
  item = {};
  return queue_.popUntil(item, {}) == Queue<StreamItem>::Popped::kItem;
}

void ReadAhead::take(const Frame& frame) {
  item_.frame = frame;
  // A frame without a `source` comes from an .rdv file, which marks its repeats, so nothing is compared for it.
  item_.changes = options_.findsChanges || !frame.source ? changeFinder_.next(frame) : std::nullopt;
  const bool repeat = item_.unchanged();
  if (!repeat) hold(frame, item_.changes);
  item_.frame.source = held_.source;
  item_.frame.picture = held_.picture;
  item_.pooled = held_.pooled;
  item_.memory = options_.onDevice ? Memory::kDevice : Memory::kHost;
  push(repeat ? 0 : frame.video->format.bytes());
}

void ReadAhead::hold(const Frame& frame, const Changes& changes) {
  const bool wasPooled = std::exchange(held_, {}).pooled != nullptr;
  if (frame.source && frame.picture.data[0] != nullptr && !options_.pinFor) {
    held_ = {frame.picture, frame.source, nullptr};
    return;
  }
  held_.pooled = options_.onDevice ? copyOnDevice(frame) : pool_.keep(frame, wasPooled ? changes : std::nullopt);
  held_.picture = held_.pooled->view();
}

// A GPU decoder's picture is one block in the standard arrangement, as the pool's are.
std::shared_ptr<const Picture> ReadAhead::copyOnDevice(const Frame& frame) {
  const std::shared_ptr<Picture> copy = pool_.lend(frame.video->format);
  gpu::copyBytes(copy->mutableView().data[0], frame.picture.data[0], frame.video->format.bytes());
  return copy;
}

void ReadAhead::take(const TrackPacket& packet) {
  item_.track = packet;
  push(packet.data.size());
}

void ReadAhead::push(size_t bytes) {
  if (!queue_.push(item_, bytes)) throw Abandoned();
}

}  // namespace rdv
