#include "codec/screen/decode/memory_plan.h"

#include <algorithm>

#include "codec/screen/decode/colour_cache.h"
#include "codec/screen/decode/plane_store.h"
#include "codec/screen/decode/segments.h"
#include "codec/screen/format/memory.h"

namespace rdv::screen {
namespace {

constexpr size_t kMaxStepFrames = 32;
// A step holds this many bytes of pictures for each thread that is not painting, which is enough work for it.
constexpr size_t kStepBytesPerThread = size_t{8} << 20;

// The second term covers the starts of the links, the plan for painting and the paused readers.
constexpr uint64_t kFrameBytesPerTile = kSymbolBytesPerTile + 1024;
// These are the symbols of one frame, the most cache updates that it can make, the store's lists and the rows' digests.
constexpr uint64_t kMinBytesPerTile = kFrameBytesPerTile + kTileWords * sizeof(ColourCacheUpdate) +
                                      PlaneStore::kBytesPerTile + kTileSide * sizeof(uint64_t);
// The encoder counts on two pictures, so the third must fit as well.
static_assert(kMinBytesPerTile + kTileWords * sizeof(uint32_t) <= kDecoderBytesPerTile);

}  // namespace

MemoryPlan MemoryPlan::of(const Geometry& geometry, uint64_t maxMemory, size_t threads) {
  const uint64_t pictureBytes = geometry.bytes;
  // The parser's lists count three times, since they have room to grow and the parser holds spare ones.
  const uint64_t listBytes = geometry.planes * kMaxListBytes * 3;
  // The three pictures are the previous frame, the one being painted and the one that is delivered.
  MemoryPlan plan{.minBytes = 3 * pictureBytes + geometry.planes * ColourCache::kBytes + listBytes +
                              geometry.tiles * kMinBytesPerTile};
  const uint64_t spare = maxMemory - std::min(maxMemory, plan.minBytes + kMaxReferenceSlots * pictureBytes);
  plan.roomyStores = PlaneStore::kSparePictures * pictureBytes <= spare / 8;
  plan.checkpointBytes = spare / 2;

  const uint64_t forSteps = spare / 8 * 3;
  const uint64_t allowedAhead = forSteps / (2 * (geometry.tiles * kFrameBytesPerTile + listBytes));
  const uint64_t wantedAhead = kStepBytesPerThread * std::clamp<size_t>(threads - 1, 1, 16) / pictureBytes;
  plan.readsAhead = threads > 1 && allowedAhead > 0;
  const uint64_t frames = plan.readsAhead ? std::min(wantedAhead, allowedAhead) : forSteps / listBytes;
  plan.stepFrames = static_cast<size_t>(std::clamp<uint64_t>(frames, 1, kMaxStepFrames));
  return plan;
}

}  // namespace rdv::screen
