#include "codec/screen/encode/picture_encoder.h"

#include <algorithm>
#include <iterator>

#include "codec/screen/encode/passes/schedule.h"
#include "codec/screen/format/memory.h"
#include "core/runtime/parallel.h"

namespace rdv::screen {

Tuning tuningFor(const Geometry& geometry, const EncoderSettings& settings) {
  Tuning tuning = tuningOf(settings.effort);
  tuning.maxWork = settings.seekTime ? workForSeekTime(*settings.seekTime) : defaultMaxWork(geometry.plane[0].tiles());
  tuning.slots = static_cast<int>(std::min<uint64_t>(tuning.slots, slotsWithinDefaultMemory(geometry)));
  return tuning;
}

size_t maxArenaBytes(const Geometry& geometry) {
  size_t bytes = 0;
  for (int p = 0; p < geometry.planes; ++p) bytes = std::max(bytes, maxArenaBytes(geometry.plane[p]));
  return bytes;
}

PictureEncoder::PictureEncoder(EncodeBackend& backend, const Geometry& geometry, const Tuning& tuning,
                               const Capacity& capacity)
    : arena_(backend.allocate(capacity.arenaBytes)), coded_(geometry.planes) {
  for (int p = 0; p < geometry.planes; ++p) planes_.emplace_back(backend, geometry, p, tuning, capacity, arena_.get());
}

void PictureEncoder::encode(const PictureView& before, std::span<const AnalysedFrame> frames) {
  codedFrames_.clear();
  std::ranges::remove_copy_if(frames, std::back_inserter(codedFrames_), &AnalysedFrame::isRepeat);
  packets_.resize(std::max(packets_.size(), codedFrames_.size()));
  for (size_t p = 0; p < planes_.size(); ++p) {
    coded_[p].resize(packets_.size());
    planes_[p].encode(before, codedFrames_, coded_[p]);
    // The first plane may add key frames, which the other planes must follow.
    for (size_t f = 0; f < codedFrames_.size(); ++f) codedFrames_[f].key = coded_[p][f].key;
  }
}

void PictureEncoder::deliver(std::span<const AnalysedFrame> frames, const PacketSink& sink) {
  // Each colour or level of a header takes about as long to write as this many bytes take to copy.
  constexpr size_t kBytesPerField = 64;
  size_t bytes = 0;
  for (const auto& plane : coded_) {
    for (const CodedPlane& coded : std::span(plane).first(codedFrames_.size())) {
      bytes += coded.segments.size() +
               kBytesPerField * (coded.header.colourKeys.size() + coded.header.tables.size() * kMaxTokens);
    }
  }
  parallelForIfLarge(bytes, codedFrames_.size(), [&](size_t f) {
    std::vector<uint8_t>& packet = packets_[f];
    packet.clear();
    std::array<const PlaneHeader*, kMaxPlanes> headers{};
    for (size_t p = 0; p < planes_.size(); ++p) headers[p] = &coded_[p][f].header;
    writeHeaders(std::span(headers).first(planes_.size()), codedFrames_[f].key, packet);
    for (const auto& plane : coded_) packet.insert(packet.end(), plane[f].segments.begin(), plane[f].segments.end());
  });
  for (size_t f = 0; const AnalysedFrame& frame : frames) {
    if (frame.isRepeat()) {
      sink({FrameKind::kRepeat, frame.stats.digest, {}});
    } else {
      sink({codedFrames_[f].key ? FrameKind::kKey : FrameKind::kDelta, frame.stats.digest, packets_[f]});
      ++f;
    }
  }
}

}  // namespace rdv::screen
