#include "codec/screen/encode/picture_encoder.h"

#include <algorithm>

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

PictureEncoder::PictureEncoder(Machine& machine, const Geometry& geometry, const Tuning& tuning, const Capacity& capacity)
    : arena_(machine.allocate(capacity.arenaBytes)),
      coded_(geometry.planes, std::vector<CodedPlane>(capacity.frames)),
      headers_(geometry.planes) {
  for (int p = 0; p < geometry.planes; ++p) planes_.emplace_back(machine, geometry, p, tuning, capacity, arena_.get());
}

void PictureEncoder::encode(const SurveyedFrames& frames) {
  for (size_t p = 0; p < planes_.size(); ++p) planes_[p].encode(frames, coded_[p]);
}

void PictureEncoder::deliver(std::span<const FrameSurvey> surveys, const PacketSink& sink) {
  for (size_t f = 0; f < surveys.size(); ++f) {
    const bool key = coded_[0][f].key;
    if (!key && surveys[f].changedTiles == 0) {
      sink({FrameKind::kRepeat, surveys[f].digest, {}});
      continue;
    }
    packet_.clear();
    for (size_t p = 0; p < planes_.size(); ++p) std::swap(headers_[p], coded_[p][f].header);
    writeHeaders(headers_, key, packet_);
    for (const auto& plane : coded_) packet_.insert(packet_.end(), plane[f].segments.begin(), plane[f].segments.end());
    sink({key ? FrameKind::kKey : FrameKind::kDelta, surveys[f].digest, packet_});
  }
}

}  // namespace rdv::screen
