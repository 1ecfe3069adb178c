#include "media/audio/sound_mixer.h"

#include <algorithm>

namespace rdv {
namespace {

constexpr int64_t kBlockSamples = 4096;  // a power of two
// No file stores one track this far ahead of another.
constexpr int kLongestWaitSeconds = 30;

}  // namespace

SoundMixer::SoundMixer(const SoundFormat& format, size_t tracks)
    : channels_(format.channels()),
      maxBlocks_(int64_t{kLongestWaitSeconds} * format.rate / kBlockSamples),
      reached_(tracks, INT64_MIN) {}

void SoundMixer::add(size_t track, const SampleRun& run, const Callback& callback) {
  const auto* values = reinterpret_cast<const float*>(run.bytes.data());
  const int64_t end = run.position + std::ssize(run.bytes) / static_cast<int64_t>(sizeof(float) * channels_);
  int64_t position = std::clamp(std::max(released_, reached_[track]), run.position, end);
  dropped_ += position - run.position;
  while (position < end) {
    const int64_t start = position & -kBlockSamples;
    const int64_t stop = std::min(end, start + kBlockSamples);
    Block& block = blocks_[start];
    block.values.resize(kBlockSamples * channels_);
    block.begin = std::min(block.begin, position - start);
    block.end = std::max(block.end, stop - start);
    float* sums = &block.values[(position - start) * channels_];
    std::transform(sums, sums + (stop - position) * channels_, values + (position - run.position) * channels_, sums,
                   std::plus());
    position = stop;
  }
  reached_[track] = std::max(reached_[track], end);
  const int64_t allReached = std::ranges::min(reached_);
  while (!blocks_.empty() && (blocks_.begin()->first + kBlockSamples <= allReached || blocks_.size() > maxBlocks_)) {
    releaseFirst(callback);
  }
}

void SoundMixer::releaseFirst(const Callback& callback) {
  auto node = blocks_.extract(blocks_.begin());
  Block& block = node.mapped();
  for (float& value : block.values) value = std::clamp(value, -1.0F, 1.0F);
  released_ = node.key() + kBlockSamples;
  const auto* first = reinterpret_cast<const uint8_t*>(&block.values[block.begin * channels_]);
  callback({node.key() + block.begin, {first, (block.end - block.begin) * channels_ * sizeof(float)}});
}

void SoundMixer::finish(const Callback& callback) {
  while (!blocks_.empty()) releaseFirst(callback);
}

}  // namespace rdv
