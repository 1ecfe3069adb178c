#include "capture/microphones.h"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "media/audio_device.h"

namespace rdv::capture {
namespace {

constexpr std::chrono::milliseconds kPatience{300};
// While the recording cannot be written. It is about two minutes of one track.
constexpr size_t kMostWaitingPackets = 1200;

}  // namespace

// Nothing can interrupt a source that has fallen silent, so its thread may have to outlive us.
struct Microphones::Shared {
  std::mutex mutex;
  std::condition_variable ended;
  std::optional<AudioDevice::Moment> origin;
  bool stopping = false;
  size_t running = 0;
  bool overflowed = false;
  std::vector<TrackPacket> packets;
  std::vector<std::string> warnings;

  // False to stop.
  bool add(std::vector<TrackPacket> more, uint32_t track) {
    const std::lock_guard lock(mutex);
    for (TrackPacket& packet : more) {
      packet.track = track;
      if (packets.size() < kMostWaitingPackets) {
        packets.push_back(std::move(packet));
      } else if (!std::exchange(overflowed, true)) {
        warnings.emplace_back("some audio is lost, since the output fell too far behind");
      }
    }
    return !stopping;
  }

  void record(std::unique_ptr<AudioDevice> device, uint32_t track) {
    std::optional<std::string> failure;
    const auto zero = [this] {
      const std::lock_guard lock(mutex);
      return origin;
    };
    try {
      while (add(device->read(zero), track)) {
      }
      add(device->finish(), track);
    } catch (const std::exception& error) {
      failure = fmt::format("audio track {} ends early: {}", track + 1, error.what());
    }
    device.reset();
    const std::lock_guard lock(mutex);
    if (failure) warnings.push_back(*failure);
    --running;
    ended.notify_all();
  }
};

Microphones::Microphones(const std::vector<std::string>& sources) : shared_(std::make_shared<Shared>()) {
  std::vector<std::unique_ptr<AudioDevice>> devices;
  for (const std::string& source : sources)
    tracks_.push_back(devices.emplace_back(std::make_unique<AudioDevice>(source))->track());
  shared_->running = devices.size();
  for (uint32_t track = 0; track < devices.size(); ++track) {
    std::thread(&Shared::record, shared_, std::move(devices[track]), track).detach();
  }
}

Microphones::~Microphones() { finish(); }

void Microphones::startAt(std::chrono::steady_clock::time_point origin) {
  const std::lock_guard lock(shared_->mutex);
  shared_->origin = origin;
}

void Microphones::finish() {
  std::unique_lock lock(shared_->mutex);
  if (!std::exchange(shared_->stopping, true))
    shared_->ended.wait_for(lock, kPatience, [&] { return shared_->running == 0; });
}

std::vector<TrackPacket> Microphones::takePackets() {
  const std::lock_guard lock(shared_->mutex);
  return std::exchange(shared_->packets, {});
}

std::vector<std::string> Microphones::takeWarnings() {
  const std::lock_guard lock(shared_->mutex);
  return std::exchange(shared_->warnings, {});
}

}  // namespace rdv::capture
