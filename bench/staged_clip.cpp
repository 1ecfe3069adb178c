#include "bench/staged_clip.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/runtime/parallel.h"
#include "gpu/runtime/device.h"

namespace rdv::bench {
namespace {

constexpr size_t kMinFrames = 256;  // in one timed call
// This is more than the caches of any processor or GPU hold.
constexpr size_t kBeyondCacheBytes = size_t{1} << 30;
constexpr size_t kPageBytes = 4096;

constexpr size_t divideRoundingUp(size_t dividend, size_t divisor) { return (dividend + divisor - 1) / divisor; }

Block allocateIn(FrameLocation location, size_t bytes) {
  return location == FrameLocation::kHost     ? allocateHost(bytes)
         : location == FrameLocation::kPinned ? gpu::allocatePinned(bytes)
                                              : gpu::allocateDevice(bytes);
}

bool samePixelsInParallel(const PictureFormat& format, const PictureView& a, const PictureView& b) {
  std::atomic<bool> same = true;
  const int parts = threadCount();
  parallelForIfLarge(format.bytes(), parts, [&](size_t index) {
    const int part = static_cast<int>(index);
    for (int plane = 0; plane < format.planes(); ++plane) {
      const size_t bytes = format.rowBytes(plane);
      const int rows = format.planeHeight(plane);
      for (int y = rows * part / parts; y < rows * (part + 1) / parts; ++y) {
        if (std::memcmp(a.row(plane, y), b.row(plane, y), bytes) != 0) same = false;
      }
    }
  });
  return same;
}

}  // namespace

StagedClip::StagedClip(const Clip& clip, FrameLocation location) : clip_(clip), location_(location) {
  const PictureFormat& format = clip.video.format;
  const size_t frames = clip.pictures.size();
  // A short clip gets a separate copy for each turn of its loop, so that no turn finds its frames in a cache.
  const size_t turns =
      std::min(divideRoundingUp(kMinFrames, frames), divideRoundingUp(kBeyondCacheBytes, frames * format.bytes()));
  // In host memory, the clip's own pictures serve as the first turn.
  if (location == FrameLocation::kHost) {
    for (const Picture& picture : clip.pictures) views_.push_back(picture.view());
  }
  const size_t copies = turns * frames - views_.size();
  const size_t spacing = divideRoundingUp(format.bytes(), kPageBytes) * kPageBytes;
  block_ = allocateIn(location, copies * spacing);
  for (size_t i = 0; i < copies; ++i) views_.push_back(standardView(format, block_.get() + i * spacing));
  if (location == FrameLocation::kDevice) {
    transferBuffer_ = gpu::allocatePinned(format.bytes());
    for (size_t i = 0; i < copies; ++i) upload(clip.pictures[i % frames], block_.get() + i * spacing);
    return;
  }
  parallelFor(copies, [&](size_t i) {
    std::memcpy(block_.get() + i * spacing, clip.pictures[i % frames].view().data[0], format.bytes());
  });
}

// The picture goes through pinned memory, because the driver would copy ordinary memory on one thread.
void StagedClip::upload(const Picture& picture, uint8_t* to) const {
  const size_t bytes = clip_.video.format.bytes();
  parallelCopy(bytes, bytes, [&](size_t first, size_t end) {
    std::memcpy(transferBuffer_.get() + first, picture.view().data[0] + first, end - first);
  });
  gpu::copyBytes(to, transferBuffer_.get(), bytes);
}

FrameSequence StagedClip::loop(std::span<const size_t> numbers, size_t batchFrames) const {
  FrameSequence sequence;
  const Memory memory = location_ == FrameLocation::kDevice ? Memory::kDevice : Memory::kHost;
  for (size_t turn = 0; sequence.frames.size() < std::max(kMinFrames, batchFrames); ++turn) {
    for (const size_t number : numbers) {
      const PictureView& picture = views_[(turn * clip_.pictures.size() + number) % views_.size()];
      sequence.frames.push_back({picture, memory, number == numbers.front()});
      sequence.numbers.push_back(number);
    }
  }
  return sequence;
}

bool StagedClip::matchesFrame(const PictureView& delivered, size_t number) const {
  return samePixelsInParallel(clip_.video.format, location_ == FrameLocation::kDevice ? download(delivered) : delivered,
                              clip_.pictures[number].view());
}

// Copies a picture to the host, where it lasts until the next call. A plane takes one copy if the strides agree, and
// otherwise one for each row.
PictureView StagedClip::download(const PictureView& onDevice) const {
  const PictureFormat& format = clip_.video.format;
  const MutablePictureView downloaded = standardView(format, transferBuffer_.get());
  for (int plane = 0; plane < format.planes(); ++plane) {
    const int rows = format.planeHeight(plane);
    const int rowsPerCopy = onDevice.stride[plane] == downloaded.stride[plane] ? rows : 1;
    const size_t bytes = (rowsPerCopy - 1) * format.stride(plane) + format.rowBytes(plane);
    for (int y = 0; y < rows; y += rowsPerCopy) gpu::copyBytes(downloaded.row(plane, y), onDevice.row(plane, y), bytes);
  }
  return downloaded;
}

}  // namespace rdv::bench
