#include "player/preview/waveform.h"

#include <algorithm>
#include <cmath>

namespace rdv::player {
namespace {

constexpr int64_t kMaxBins = 16'384;
constexpr int64_t kMinBinSamples = kSoundRate / 200;
constexpr int64_t kStepSamples = 100 * kMinBinSamples;
// The sound of a recording that grows is stored up to about this long after its picture.
constexpr Nanoseconds kSoundLag = kOneSecond;
constexpr std::chrono::milliseconds kWakePeriod{250};

int64_t toSamples(Nanoseconds time) { return rescaleDown(time, kNanosecondTimeBase, kSample); }

}  // namespace

Waveform::Waveform(ByteSource& source, const FrameTable& frameTable, WakeCallback wake)
    : frameTable_(frameTable),
      wake_(std::move(wake)),
      sound_(source, frameTable),
      worker_(std::bind_front(&Waveform::step, this)) {}

void Waveform::ask(std::optional<uint32_t> track) {
  if (!track) return worker_.ask({});
  const Extent extent = frameTable_.extent();
  // While the recording grows, only whole steps are asked for, so that not every frame wakes the thread.
  const int64_t end =
      extent.ended ? toSamples(extent.end) : toSamples(extent.end - kSoundLag) / kStepSamples * kStepSamples;
  worker_.ask(Request{*track, toSamples(extent.start), end});
}

bool Waveform::step(const std::optional<Request>& request) {
  if (!request) return false;
  try {
    if (track_ != request->track) restart(request->track);
    measured_ = std::max(measured_, request->first);
    if (measured_ < request->end) measure(std::min(measured_ + kStepSamples, request->end));
  } catch (const Error&) {
    measured_ = INT64_MAX;  // The waveform ends here. Playing the track reports the cause.
  }
  const bool more = measured_ < request->end;
  if (const TimePoint now = std::chrono::steady_clock::now(); !more || now - wokeAt_ >= kWakePeriod) {
    wokeAt_ = now;
    ++revision_;
    wake_();
  }
  return more;
}

void Waveform::restart(uint32_t track) {
  track_ = track;
  measured_ = 0;
  {
    const std::lock_guard lock(mutex_);
    bins_.clear();
    binSamples_ = kMinBinSamples;
  }
  sound_.choose(track);
}

void Waveform::measure(int64_t end) {
  std::vector<float> values((end - measured_) * kSoundChannels);
  sound_.read(measured_, values);
  for (auto value = values.begin(); measured_ < end;) {
    const int64_t count = std::min(kMinBinSamples - measured_ % kMinBinSamples, end - measured_);
    float peak = 0;
    for (const auto last = value + count * kSoundChannels; value != last; ++value)
      peak = std::max(peak, std::abs(*value));
    addPeak(measured_, std::min(peak, 1.0F));
    measured_ += count;
  }
}

void Waveform::addPeak(int64_t sample, float peak) {
  const std::lock_guard lock(mutex_);
  for (; sample / binSamples_ >= kMaxBins; binSamples_ *= 2) {
    bins_.resize(kMaxBins);
    for (size_t i = 0; i < kMaxBins / 2; ++i) bins_[i] = std::max(bins_[2 * i], bins_[2 * i + 1]);
    bins_.resize(kMaxBins / 2);
  }
  bins_.resize(sample / binSamples_ + 1);
  bins_.back() = std::max(bins_.back(), peak);
}

std::vector<float> Waveform::peaks(const Extent& extent, int parts) const {
  const int64_t start = toSamples(extent.start);
  const auto length = static_cast<double>(toSamples(extent.end) - start);
  const std::lock_guard lock(mutex_);
  const auto binAt = [&](int part) { return (start + static_cast<int64_t>(length * part / parts)) / binSamples_; };
  std::vector<float> result;
  for (int part = 0; part < parts && binAt(part) < std::ssize(bins_); ++part) {
    const int64_t end = std::clamp<int64_t>(binAt(part + 1), binAt(part) + 1, std::ssize(bins_));
    result.push_back(*std::max_element(bins_.begin() + binAt(part), bins_.begin() + end));
  }
  return result;
}

}  // namespace rdv::player
