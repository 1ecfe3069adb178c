#include "stream/gather_frames.h"

namespace rdv {

std::optional<PacketBatch> gatherFrames(Demuxer& demuxer, const KeyPoint& key, std::span<const int64_t> numbers,
                                        size_t maxBytes) {
  demuxer.reader().seek(key);
  PacketBatch batch;
  for (auto next = numbers.begin(); next != numbers.end();) {
    const std::optional<Demuxer::Item> item = demuxer.next();
    if (!item) return std::nullopt;
    const auto* coded = std::get_if<CodedFrame>(&*item);
    if (coded == nullptr) continue;
    const Frame& frame = coded->frame;
    const size_t held = batch.heldBytes() + frame.bytes;
    if (frame.number > *next || held > maxBytes || (batch.video && batch.video != frame.video)) return std::nullopt;
    const bool wanted = frame.number == *next;
    if (wanted) ++next;
    // A repeat does not change a decoder's state, so one that is not wanted can be left out.
    if (wanted || frame.kind != FrameKind::kRepeat) batch.add(frame, coded->packet).wanted = wanted;
    batch.codec = coded->codec;
  }
  return batch;
}

}  // namespace rdv
