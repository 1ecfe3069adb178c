#include "capture/audio/microphones.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "capture/audio/audio_source.h"
#include "media/audio/flac_encoder.h"
#include "media/audio/sample_clock.h"

namespace rdv::capture {
namespace {

constexpr int kRate = AudioSource::kRate;
constexpr int kChannels = AudioSource::kChannels;
constexpr std::chrono::milliseconds kReadTimeout{40};
// Packets queue up while the recording cannot be written. The queue holds this many for each track, which is about two
// minutes of sound.
constexpr size_t kMaxWaitingPackets = 1200;
constexpr std::chrono::milliseconds kPeakHold{300};
constexpr std::chrono::milliseconds kMaxErrorAtPause{40};

int64_t toSamples(std::chrono::nanoseconds time) {
  return rescaleNearest(time.count(), kNanosecondTimeBase, {1, kRate});
}

}  // namespace

struct Microphones::Recorder {
  explicit Recorder(const std::string& name) : source(name) {}

  FlacEncoder encoder{kRate, kChannels};
  AudioSource source;
};

Microphones::Microphones(const std::vector<std::string>& sources, const RecordingClock& clock) : clock_(clock) {
  for (const std::string& source : sources) {
    auto recorder = std::make_unique<Recorder>(source);
    const auto track = static_cast<uint32_t>(threads_.size());
    {
      const std::lock_guard lock(mutex_);
      tracks_.emplace_back(recorder->encoder.track()).tags = {{"title", source}};
    }
    threads_.emplace_back(
        [this, track, owned = std::move(recorder)](const std::stop_token& stop) { record(stop, *owned, track); });
  }
}

void Microphones::record(const std::stop_token& stop, Recorder& recorder, uint32_t track) {
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const std::exception& error) {
      const std::lock_guard lock(mutex_);
      warnings_.push_back(fmt::format("audio track {} ends early: {}", track + 1, error.what()));
    }
  };
  attempt([&] { readUntilStopped(stop, recorder, track); });
  attempt([&] { add(recorder.encoder.finish(), track); });
}

// The samples are first placed on a timeline that runs through the pauses, which evens out the jitter of their measured
// times. The pauses are then cut out to the sample, so no error adds up from one to the next.
void Microphones::readUntilStopped(const std::stop_token& stop, Recorder& recorder, uint32_t track) {
  const Moment epoch = momentNow();
  const auto momentOf = [&](int64_t sample) {
    return epoch + std::chrono::nanoseconds(toNanoseconds(sample, {1, kRate}));
  };
  std::optional<SampleClock> timeline;
  while (!stop.stop_requested()) {
    const std::optional<SoundBlock> block = recorder.source.read(kReadTimeout);
    if (!block) continue;
    notePeak(block->samples);
    if (clock_.timeAt(block->start) <= 0) continue;
    if (block->followsGap || !timeline) timeline.emplace(kRate);
    const int64_t count = std::ssize(block->samples) / kChannels;
    const int64_t measured = toSamples(block->start - epoch);
    int64_t start = timeline->next(measured, count);
    // The timeline takes seconds to follow a source that has stalled, and would move sound out of a pause meanwhile.
    if (std::abs(start - measured) > toSamples(kMaxErrorAtPause) &&
        !clock_.runsThrough({momentOf(std::min(start, measured)), momentOf(std::max(start, measured) + count)})) {
      start = timeline.emplace(kRate).next(measured, count);
    }
    for (const auto& [begin, end] : clock_.recordedParts({momentOf(start), momentOf(start + count)})) {
      const int64_t first = toSamples(begin - epoch);
      const int64_t shift = toSamples(std::chrono::nanoseconds(clock_.timeAt(begin)) - (begin - epoch));
      const auto samples =
          std::span(block->samples).subspan((first - start) * kChannels, (toSamples(end - epoch) - first) * kChannels);
      add(recorder.encoder.encode(first + shift, samples), track);
    }
  }
}

void Microphones::notePeak(const std::vector<int16_t>& samples) {
  int peak = 0;
  for (const int sample : samples) peak = std::max(peak, std::abs(sample));
  const std::lock_guard lock(mutex_);
  if (peak < peak_ && momentNow() < peakExpires_) return;
  peak_ = peak;
  peakExpires_ = momentNow() + kPeakHold;
}

double Microphones::peak() {
  const std::lock_guard lock(mutex_);
  return momentNow() < peakExpires_ + kPeakHold ? peak_ / -double{INT16_MIN} : 0;  // A source may have gone.
}

void Microphones::add(std::vector<TrackPacket> packets, uint32_t track) {
  const std::lock_guard lock(mutex_);
  for (TrackPacket& packet : packets) {
    packet.track = track;
    if (packets_.size() < kMaxWaitingPackets * tracks_.size()) {
      packets_.push_back(std::move(packet));
    } else if (!std::exchange(overflowed_, true)) {
      warnings_.emplace_back("some audio is lost, since the output fell too far behind");
    }
  }
}

void Microphones::finish() {
  for (std::jthread& thread : threads_) thread.request_stop();
  threads_.clear();
}

std::vector<TrackPacket> Microphones::takePackets() {
  const std::lock_guard lock(mutex_);
  return std::exchange(packets_, {});
}

std::vector<std::string> Microphones::takeWarnings() {
  const std::lock_guard lock(mutex_);
  return std::exchange(warnings_, {});
}

}  // namespace rdv::capture
