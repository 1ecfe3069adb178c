#include "core/track/placed_packet.h"

#include <algorithm>

#include "core/time_base.h"
#include "core/track/side_data_names.h"

namespace rdv {

void PlacedPacket::hide(int64_t front, int64_t back) {
  hiddenFront = std::clamp(front, hiddenFront, samples);
  hiddenBack = std::clamp(back, hiddenBack, samples);
  if (audible()) return;
  hiddenFront = samples;
  hiddenBack = 0;
}

TrackPacket PlacedPacket::withExactTimes(Rational timeBase) const {
  TrackPacket result = packet;
  result.pts = result.dts = rescaleNearest(position, sampleTimeBase(), timeBase);
  result.duration = rescaleNearest(audibleEnd(), sampleTimeBase(), timeBase) - *result.pts;
  result.discard = !audible();
  SkipSamples{static_cast<uint32_t>(audible() ? hiddenFront : 0), static_cast<uint32_t>(hiddenBack)}.storeIn(result);
  return result;
}

SkipSamples SkipSamples::of(const TrackPacket& packet) {
  const std::vector<uint8_t>* bytes = findValue(packet.sideData, side_data::kSkipSamples);
  return bytes == nullptr ? SkipSamples() : side_data::valueOf<SkipSamples>(*bytes);
}

void SkipSamples::storeIn(TrackPacket& packet) const {
  constexpr size_t kBytes = 10;  // FFmpeg's layout ends with a reason byte for each of the two counts.
  eraseValue(packet.sideData, side_data::kSkipSamples);
  if (front == 0 && back == 0) return;
  packet.sideData.emplace_back(side_data::kSkipSamples, side_data::bytesOf(*this)).second.resize(kBytes);
}

}  // namespace rdv
