#include "embed/spare_decoders.h"

#include <algorithm>

#include "gpu/runtime/device.h"
#include "stream/observer.h"

namespace rdv::embed {

void SpareDecoder::selectDevice() const {
  if (placement_.device) gpu::selectDevice(*placement_.device);
}

// Each group starts with a key frame, so one after another they are a valid stream.
void SpareDecoder::read(std::span<RequestGroup* const> groups) {
  PacketBatch joined{.codec = groups.front()->packets.value().codec};
  for (const RequestGroup* group : groups) {
    const PacketBatch& packets = group->packets.value();
    for (const PacketBatch::Entry& entry : packets.entries)
      joined.addBorrowed(entry.frame, packets.packetOf(entry)).wanted = entry.wanted;
  }
  SortedRequests waiting;
  Observer consumer(nullptr, [&](const Frame& decoded) {
    if (waiting.empty()) waiting = groups.front()->requests;
    serveRequests(waiting, decoded, filler_, decoder_);
    if (!waiting.empty()) return;
    groups.front()->filled = true;
    groups = groups.subspan(1);
  });
  selectDevice();
  decoder_.decode(joined, consumer);
}

std::unique_ptr<SpareDecoder> SpareDecoders::take(const DecoderPlacement& placement) {
  std::unique_ptr<SpareDecoder> decoder;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    const auto match =
        std::find_if(idle_.begin(), idle_.end() - 1, [&](const auto& one) { return one->placement() == placement; });
    decoder = std::move(*match);
    idle_.erase(match);
  }
  if (!decoder || decoder->placement() != placement) decoder = std::make_unique<SpareDecoder>(placement);
  return decoder;
}

void SpareDecoders::giveBack(std::unique_ptr<SpareDecoder> decoder) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(decoder));
}

}  // namespace rdv::embed
