#include "bench/stage.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "bench/timing.h"
#include "gpu/device.h"

namespace rdv::bench {
namespace {

constexpr size_t kLeastFrames = 256;
// More than the caches of any processor or GPU.
constexpr size_t kBeyondCacheBytes = size_t{1} << 30;

constexpr size_t timesToReach(size_t target, size_t size) { return (target + size - 1) / size; }

Block copyTo(Place place, const uint8_t* from, size_t bytes) {
  Block block = place == Place::kHost     ? allocateHost(bytes)
                : place == Place::kPinned ? gpu::allocatePinned(bytes)
                                          : gpu::allocateDevice(bytes);
  if (place == Place::kDevice) {
    gpu::copyBytes(block.get(), from, bytes);
  } else {
    std::memcpy(block.get(), from, bytes);
  }
  return block;
}

}  // namespace

Stage::Stage(const Clip& clip, Place place) : clip_(clip), place_(place) {
  // A short clip is copied for each turn of its loop, so that no turn finds its frames in a cache.
  const PictureFormat& format = clip.video.format;
  const size_t copies = std::min(timesToReach(kLeastFrames, clip.pictures.size()),
                                 timesToReach(kBeyondCacheBytes, clip.pictures.size() * format.bytes()));
  for (size_t copy = 0; copy < copies; ++copy) {
    for (const Picture& picture : clip.pictures) {
      if (place == Place::kHost && copy == 0) {
        views_.push_back(picture.view());
        continue;
      }
      const uint8_t* block = blocks_.emplace_back(copyTo(place, picture.view().data[0], format.bytes())).get();
      views_.push_back(standardView(format, block));
    }
  }
}

Sequence Stage::loop(std::span<const size_t> numbers, size_t batchFrames) const {
  Sequence sequence;
  const Memory memory = place_ == Place::kDevice ? Memory::kDevice : Memory::kHost;
  for (size_t turn = 0; sequence.frames.size() < std::max(kLeastFrames, batchFrames); ++turn) {
    for (const size_t number : numbers) {
      const PictureView& picture = views_[(turn * clip_.pictures.size() + number) % views_.size()];
      sequence.frames.push_back({picture, memory, number == numbers.front()});
      sequence.numbers.push_back(number);
    }
  }
  return sequence;
}

bool Stage::holds(const PictureView& delivered, size_t number) const {
  const PictureFormat& format = clip_.video.format;
  PictureView view = delivered;
  std::array<std::unique_ptr<uint8_t[]>, kMaxPlanes> fetched;
  for (int plane = 0; place_ == Place::kDevice && plane < format.planes(); ++plane) {
    const size_t bytes = (format.planeHeight(plane) - 1) * delivered.stride[plane] + format.rowBytes(plane);
    fetched[plane] = std::make_unique_for_overwrite<uint8_t[]>(bytes);
    gpu::copyBytes(fetched[plane].get(), delivered.data[plane], bytes);
    view.data[plane] = fetched[plane].get();
  }
  return samePixels(format, view, clip_.pictures[number].view());
}

BusSpeed measureBus() {
  constexpr size_t kBytes = size_t{128} << 20;
  constexpr double kSeconds = 0.1;
  const Block host = gpu::allocatePinned(kBytes);
  const Block device = gpu::allocateDevice(kBytes);
  const auto speed = [](const Block& to, const Block& from) {
    const auto copy = [&] { gpu::copyBytes(to.get(), from.get(), kBytes); };
    copy();
    return kBytes * passRate(kSeconds, [&] { return secondsFor(copy); });
  };
  return {speed(device, host), speed(host, device)};
}

}  // namespace rdv::bench
