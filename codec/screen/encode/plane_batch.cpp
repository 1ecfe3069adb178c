#include "codec/screen/encode/plane_batch.h"

#include <algorithm>

#include "codec/screen/encode/passes/votes.h"

namespace rdv::screen {
namespace {

// Hands out aligned parts of one block of memory. Without a block it only adds up their sizes.
class Carver {
 public:
  explicit Carver(uint8_t* block) : block_(block) {}

  template <class T>
  void take(T*& part, size_t count) {
    part = block_ == nullptr ? nullptr : reinterpret_cast<T*>(block_ + bytes_);
    bytes_ += (count * sizeof(T) + 255) / 256 * 256;
  }
  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  uint8_t* block_;
  size_t bytes_ = 0;
};

// The indices of a palette and components of few bits say nothing about how smooth a picture is.
Channel findTextureChannel(const PlaneLayout& layout, const Tuning& tuning) {
  const Channel lead = Channels::of(layout, {static_cast<uint8_t>((1 << layout.count) - 1)}).channel[0];
  const bool isLevel = !layout.palette && layout.components[0].role != Role::kIndex && lead.bits >= 8;
  return tuning.findsFilm && isLevel ? lead : Channel{};
}

Batch blankBatch(const Geometry& geometry, int plane, const Tuning& tuning) {
  const PlaneSize size = PlaneSize::of(geometry.plane[plane]);
  return {.geometry = geometry,
          .plane = plane,
          .size = size,
          .tuning = tuning,
          .textureChannel = findTextureChannel(geometry.plane[plane].layout, tuning),
          // The hash table has about 512 buckets for each tile.
          .indexBits = std::min(bitWidth(size.tiles - 1) + 9, 21),
          .voteBits = bitWidth(size.tiles * kVotePlacesPerTile),
          .keepsPrevious = geometry.plane[plane].layout.wordBytes < 4};
}

void carveReference(Carver& carver, const Batch& batch, bool withWords, Reference& reference) {
  carver.take(reference.index, batch.indexEntries());
  reference.stride = static_cast<ptrdiff_t>(batch.size.tilesX) * kTileSide;
  if (withWords) carver.take(reference.words, reference.stride * batch.size.height);
}

void carveFrame(Carver& carver, const Batch& batch, FramePlan& frame) {
  const size_t tiles = batch.size.tiles;
  carver.take(frame.maps, tiles);
  carver.take(frame.masks, tiles);
  carver.take(frame.tiles, tiles);
  carver.take(frame.loads, tiles);
  carver.take(frame.foundCopies, batch.searchAreas());
  carver.take(frame.chunks, tiles * (kTileWords / kChunkLiterals + 1));
  carver.take(frame.votes.keys, size_t{1} << batch.voteBits);
  carver.take(frame.votes.counts, size_t{1} << batch.voteBits);
  carver.take(frame.votes.popular, size_t{1} << batch.voteBits);
  carver.take(frame.histogram, kEntries);
  carveReference(carver, batch, batch.keepsPrevious, frame.references[kThisFrame]);
}

// Points the batch and its frames into `block`, and returns the size that the block needs.
size_t carve(uint8_t* block, const Capacity& capacity, Batch& batch, std::vector<FramePlan>& frames) {
  Carver carver(block);
  carver.take(batch.frames, capacity.frames);
  carver.take(batch.totals, 1);
  carver.take(batch.segments, capacity.frames * batch.maxSegments());
  carver.take(batch.updates, capacity.frames * kContexts);
  carver.take(batch.tables, capacity.frames);
  carver.take(batch.schedule, 1);
  carver.take(batch.tableState, 1);
  carver.take(batch.activity, batch.size.tiles);
  if (capacity.cachesAnchors) {
    carver.take(batch.anchorCache, batch.size.tiles);
    for (FramePlan& frame : frames) carver.take(frame.anchors, batch.size.tiles);
  }
  for (FramePlan& frame : frames) carveFrame(carver, batch, frame);
  carver.take(batch.colours, 1);
  for (int reference = kPreviousFrame; reference < kFirstSlot + batch.tuning.slots; ++reference) {
    carveReference(carver, batch, reference >= kFirstSlot || batch.keepsPrevious, batch.kept[reference]);
  }
  return carver.bytes();
}

// Words of 32 bits need no widening, so the passes read them from the caller's picture.
void borrowWords(const PictureView& picture, int plane, Reference& reference) {
  reference.words = reinterpret_cast<const uint32_t*>(picture.data[plane]);
  reference.stride = picture.stride[plane] / static_cast<ptrdiff_t>(sizeof(uint32_t));
}

}  // namespace

size_t bytesPerFrame(const Geometry& geometry, int plane, const Tuning& tuning) {
  Carver carver(nullptr);
  FramePlan frame{};
  carveFrame(carver, blankBatch(geometry, plane, tuning), frame);
  return carver.bytes();
}

PlaneBatch::PlaneBatch(EncodeBackend& backend, const Geometry& geometry, int plane, const Tuning& tuning,
                       const Capacity& capacity, uint8_t* arena)
    : backend_(backend), tuning_(tuning), batch_(blankBatch(geometry, plane, tuning)), blankPlans_(capacity.frames) {
  batch_.arena = arena;
  batch_.arenaCapacity = capacity.arenaBytes;
  memory_ = backend.allocate(carve(nullptr, capacity, batch_, blankPlans_));
  carve(memory_.get(), capacity, batch_, blankPlans_);
  backend.upload(&batch_.tableState->start, &startTables(), sizeof(Tables));
}

const Batch& PlaneBatch::load(const PictureView& before, std::span<const AnalysedFrame> frames) {
  const int plane = batch_.plane;
  plans_.assign(blankPlans_.begin(), blankPlans_.begin() + std::ssize(frames));
  for (size_t f = 0; const AnalysedFrame& frame : frames) {
    FramePlan& plan = plans_[f++];
    plan.source = frame.picture.data[plane];
    plan.sourceStride = frame.picture.stride[plane];
    plan.changedTiles = frame.changedTiles + batch_.geometry.plane[plane].firstTile;
    plan.stats = frame.stats;
    plan.key = frame.key;
    if (!batch_.keepsPrevious) borrowWords(frame.picture, plane, plan.references[kThisFrame]);
  }
  if (!batch_.keepsPrevious) borrowWords(before, plane, batch_.kept[kPreviousFrame]);
  batch_.frameCount = static_cast<int>(frames.size());
  batch_.tuning = frames.front().hurried ? hurried(tuning_) : tuning_;
  const Totals zero{};
  backend_.upload(batch_.totals, &zero, sizeof zero);
  backend_.upload(batch_.frames, plans_.data(), frames.size() * sizeof(FramePlan));
  return batch_;
}

}  // namespace rdv::screen
