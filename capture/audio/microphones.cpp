#include "capture/audio/microphones.h"

#include <fmt/format.h>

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

}  // namespace

struct Microphones::Recorder {
  explicit Recorder(const std::string& name) : source(name) {}

  FlacEncoder encoder{kRate, kChannels};
  AudioSource source;
};

Microphones::Microphones(const std::vector<std::string>& sources) {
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

void Microphones::readUntilStopped(const std::stop_token& stop, Recorder& recorder, uint32_t track) {
  SampleClock clock(kRate);
  while (!stop.stop_requested()) {
    const std::optional<SoundBlock> block = recorder.source.read(kReadTimeout);
    if (!block) continue;
    if (block->followsGap) clock = SampleClock(kRate);
    const auto timeZero = origin();
    if (!timeZero || block->start < *timeZero) continue;
    const int64_t measured =
        rescaleDown(std::chrono::nanoseconds(block->start - *timeZero).count(), kNanosecondTimeBase, {1, kRate});
    add(recorder.encoder.encode(clock.next(measured, std::ssize(block->samples) / kChannels), block->samples), track);
  }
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

std::optional<std::chrono::steady_clock::time_point> Microphones::origin() {
  const std::lock_guard lock(mutex_);
  return origin_;
}

void Microphones::startAt(std::chrono::steady_clock::time_point origin) {
  const std::lock_guard lock(mutex_);
  origin_ = origin;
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
