#include "media/audio/sound_mixer.h"

#include <algorithm>

namespace rdv {
namespace {

constexpr int64_t kBlockSamples = 4096;  // a power of two, so that a mask finds the start of a block
// This much sound is buffered at most. No file stores one track so far ahead of another.
constexpr int kMaxBufferedSeconds = 30;

}  // namespace

SoundMixer::SoundMixer(const SoundFormat& format, size_t tracks)
    : channels_(format.channels()),
      maxBlocks_(int64_t{kMaxBufferedSeconds} * format.rate / kBlockSamples),
      trackEnds_(tracks, INT64_MIN) {}

void SoundMixer::add(size_t track, const SampleRun& run, const Callback& callback) {
  const auto* values = reinterpret_cast<const float*>(run.bytes.data());
  const int64_t end = run.position + std::ssize(run.bytes) / static_cast<int64_t>(sizeof(float) * channels_);
  int64_t position = std::clamp(std::max(emittedEnd_, trackEnds_[track]), run.position, end);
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
  trackEnds_[track] = std::max(trackEnds_[track], end);
  const int64_t slowestEnd = std::ranges::min(trackEnds_);
  while (!blocks_.empty() && (blocks_.begin()->first + kBlockSamples <= slowestEnd || blocks_.size() > maxBlocks_)) {
    emitOldestBlock(callback);
  }
}

void SoundMixer::emitOldestBlock(const Callback& callback) {
  auto node = blocks_.extract(blocks_.begin());
  Block& block = node.mapped();
  for (float& value : block.values) value = std::clamp(value, -1.0F, 1.0F);
  emittedEnd_ = node.key() + kBlockSamples;
  const auto* first = reinterpret_cast<const uint8_t*>(&block.values[block.begin * channels_]);
  callback({node.key() + block.begin, {first, (block.end - block.begin) * channels_ * sizeof(float)}});
}

void SoundMixer::finish(const Callback& callback) {
  while (!blocks_.empty()) emitOldestBlock(callback);
}

}  // namespace rdv
