#include "media/audio/silence_detector.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rdv {
namespace {

constexpr int kWindowsPerSecond = 20;
constexpr double kNoiseMargin = 10;  // All levels are in dB.
constexpr double kMinThreshold = -60;
constexpr double kMaxThreshold = -36;
constexpr size_t kNoiseShare = 20;  // The quietest twentieth of the windows is taken for noise.

SoundFormat asFloat(SoundFormat format) {
  format.sampleFormat = AV_SAMPLE_FMT_FLT;
  return format;
}

}  // namespace

SilenceDetector::SilenceDetector(const Track& track)
    : format_(asFloat(SoundFormat::of(track))),
      windowSamples_(std::max(format_.rate / kWindowsPerSecond, 1)),
      timeline_(track, true),
      renderer_(format_) {}

void SilenceDetector::add(const TrackPacket& packet) {
  timeline_.push(packet, [this](SoundPacket&& sound) { render(sound); });
}

void SilenceDetector::render(const SoundPacket& sound) {
  if (sound.undecodable)
    undecodable_.push_back({sound.timeOf(sound.position), sound.timeOf(sound.position + sound.samples)});
  renderer_.render(sound, std::bind_front(&SilenceDetector::measure, this));
}

void SilenceDetector::measure(const SampleRun& run) {
  const int channels = format_.channels();
  std::vector<float> values(run.bytes.size() / sizeof(float));
  std::ranges::copy(run.bytes, reinterpret_cast<uint8_t*>(values.data()));
  const int64_t count = std::ssize(values) / channels;
  for (int64_t done = 0; done < count;) {
    const int64_t window = rescaleDown(run.position + done, {1, 1}, {static_cast<int32_t>(windowSamples_), 1});
    const int64_t end = std::min(count, (window + 1) * windowSamples_ - run.position);
    float& energy = energies_[window];
    for (; done < end; ++done) {
      float loudest = 0;
      for (const float value : std::span(values).subspan(done * channels, channels))
        loudest = std::max(loudest, value * value);
      energy += loudest;
    }
  }
}

std::vector<TimeSpan> SilenceDetector::finish() {
  timeline_.finish([this](SoundPacket&& sound) { render(sound); });
  renderer_.finish(std::bind_front(&SilenceDetector::measure, this));
  const auto levelOf = [&](float energy) { return 10 * std::log10(energy / static_cast<double>(windowSamples_)); };
  std::vector<float> sorted;
  for (const auto& [window, energy] : energies_) {
    if (energy > 0) sorted.push_back(energy);  // Silence that fills a gap says nothing about the noise.
  }
  std::ranges::sort(sorted);
  // A track that is mostly exact silence comes from a program and has no noise.
  const bool hasNoise = sorted.size() > energies_.size() * 9 / 10;
  const double threshold =
      hasNoise ? std::clamp(levelOf(sorted[sorted.size() / kNoiseShare]) + kNoiseMargin, kMinThreshold, kMaxThreshold)
               : kMinThreshold;
  std::vector<TimeSpan> spans = std::move(undecodable_);
  const auto timeOf = [&](int64_t window) { return toNanoseconds(window * windowSamples_, {1, format_.rate}); };
  for (const auto& [window, energy] : energies_) {
    if (levelOf(energy) > threshold) spans.push_back({timeOf(window), timeOf(window + 1)});
  }
  return spans;
}

}  // namespace rdv
