#include "codec/archive/encode/tuning.h"

#include <algorithm>

#include "codec/archive/model/frame_syntax.h"

namespace rdv::archive {
namespace {

// Slots hold 32-bit words, so a picture with several planes gets fewer, which take about the memory of eight slots of
// one plane. A huge picture gets fewer still, so that its decoder stays within the default memory limit.
int slotsFor(const Geometry& geometry) {
  const uint64_t bytes = PaddedPlane::bytesFor(geometry);
  const uint64_t inProportion = (kMaxReferenceSlots * PaddedPlane::bytesFor(geometry.plane[0]) + bytes / 2) / bytes;
  const uint64_t planesThatFit = kDefaultMaxMemory / 2 / bytes;
  return static_cast<int>(std::min(inProportion, planesThatFit - std::min<uint64_t>(planesThatFit, 4)));
}

}  // namespace

Tuning tuningFor(const Geometry& geometry, const EncoderSettings& settings) {
  const auto pick = [&](int fast, int usual, int best) {
    return settings.effort == Effort::kFast ? fast : settings.effort == Effort::kMax ? best : usual;
  };
  constexpr uint64_t kSecond = 1'000'000'000;
  Tuning tuning{.group = {.tableBits = std::min(pick(18, 20, 22), maxTableBits(geometry)),
                          .slots = slotsFor(geometry),
                          .sureBits = pick(5, 6, 11),
                          .lessonBits = pick(3, 3, 1)},
                .search = screen::tuningOf(Effort::kDefault),
                .photoScore = pick(96, 200, 256),
                .minBandedBlocks = pick(0, 1280, 1280),
                .maxWork = settings.seekTime ? static_cast<uint64_t>(*settings.seekTime) : pick(10, 25, 35) * kSecond};
  tuning.search.slots = tuning.group.slots;
  tuning.search.firstWindow = 1;  // The smallest window serves only the block copies of `screen`.
  tuning.search.slotShare = 6;
  tuning.search.maxWork = UINT64_MAX;  // The encoder places the key frames, so the search must add none.
  return tuning;
}

// Beside its slots, the encoder holds a canvas, the analyser's picture, widened frames and the tables of the search.
uint64_t estimateEncoderBytes(const EncoderSettings& settings) {
  const Geometry geometry = Geometry::of(settings.format);
  const GroupSettings group = tuningFor(geometry, settings).group;
  return GroupModel::bytesFor(geometry, group.tableBits) + (group.slots + 7) * PaddedPlane::bytesFor(geometry);
}

}  // namespace rdv::archive
