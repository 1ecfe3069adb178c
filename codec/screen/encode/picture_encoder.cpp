#include "codec/screen/encode/picture_encoder.h"

#include <algorithm>

#include "core/parallel.h"

namespace rdv::screen {

Tuning tuningFor(const Geometry& geometry, Effort effort) {
  Tuning tuning = tuningOf(effort);
  tuning.slots = static_cast<int>(std::min<uint64_t>(tuning.slots, kDefaultMaxMemory / 4 / geometry.bytes));
  return tuning;
}

size_t mostArenaBytes(const Geometry& geometry) {
  size_t bytes = 0;
  for (int p = 0; p < geometry.planes; ++p) bytes = std::max(bytes, mostArenaBytes(geometry.plane[p]));
  return bytes;
}

PictureEncoder::PictureEncoder(Machine& machine, const Geometry& geometry, const Tuning& tuning,
                               const Capacity& capacity)
    : arena_(machine.allocate(capacity.arenaBytes)),
      coded_(geometry.planes, std::vector<CodedPlane>(capacity.frames)),
      packets_(capacity.frames) {
  for (int p = 0; p < geometry.planes; ++p) planes_.emplace_back(machine, geometry, p, tuning, capacity, arena_.get());
}

void PictureEncoder::encode(const SurveyedFrames& frames) {
  for (size_t p = 0; p < planes_.size(); ++p) planes_[p].encode(frames, coded_[p]);
}

void PictureEncoder::deliver(std::span<const FrameSurvey> surveys, const PacketSink& sink) {
  const auto kindOf = [&](size_t f) {
    return coded_[0][f].key ? FrameKind::kKey : surveys[f].changedTiles != 0 ? FrameKind::kDelta : FrameKind::kRepeat;
  };
  size_t bytes = 0;
  for (const auto& plane : coded_) {
    for (size_t f = 0; f < surveys.size(); ++f) bytes += plane[f].segments.size();
  }
  spreadIfLarge(bytes, surveys.size(), [&](size_t f) {
    std::vector<uint8_t>& packet = packets_[f];
    packet.clear();
    if (kindOf(f) == FrameKind::kRepeat) return;
    std::array<const PlaneHeader*, kMaxPlanes> headers{};
    for (size_t p = 0; p < planes_.size(); ++p) headers[p] = &coded_[p][f].header;
    writeHeaders(std::span(headers).first(planes_.size()), kindOf(f) == FrameKind::kKey, packet);
    for (const auto& plane : coded_) packet.insert(packet.end(), plane[f].segments.begin(), plane[f].segments.end());
  });
  for (size_t f = 0; f < surveys.size(); ++f) sink({kindOf(f), surveys[f].digest, packets_[f]});
}

}  // namespace rdv::screen
