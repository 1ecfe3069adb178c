#include "codec/screen/encode/plane_encoder.h"

#include <algorithm>
#include <cstring>

#include "codec/screen/encode/passes/votes.h"
#include "codec/screen/format/syntax_copies.h"
#include "core/error.h"
#include "core/runtime/parallel.h"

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

template <class T>
void download(EncodeBackend& backend, std::vector<T>& to, const T* from, size_t count) {
  to.resize(count);
  if (count != 0) backend.download(to.data(), from, count * sizeof(T));
}

}  // namespace

size_t maxArenaBytes(const PlaneGeometry& plane) {
  const size_t symbols = 1 + kTileBlocks * (kSymbolsPerBlock + kTileBlocks) + kTileWords * (4 + plane.layout.count) +
                         kMaxCopiesPerTile * kSymbolsPerCopy;
  const size_t tile = sizeof(TileDetail) + (kTileWords + kTileBlocks) * sizeof(Literal) +
                      size_t{2} * kMaxCopiesPerTile * sizeof(BlockCopy) + 2 * symbols * sizeof(Symbol) + 256;
  return plane.tiles() * tile + kMaxColours * sizeof(uint32_t);
}

size_t bytesPerFrame(const Geometry& geometry, int plane, const Tuning& tuning) {
  Carver carver(nullptr);
  FramePlan frame{};
  carveFrame(carver, blankBatch(geometry, plane, tuning), frame);
  return carver.bytes();
}

PlaneEncoder::PlaneEncoder(EncodeBackend& backend, const Geometry& geometry, int plane, const Tuning& tuning,
                           const Capacity& capacity, uint8_t* arena)
    : backend_(backend),
      tuning_(tuning),
      batch_(blankBatch(geometry, plane, tuning)),
      blankPlans_(capacity.frames),
      batchFrames_(capacity.frames) {
  batch_.arena = arena;
  batch_.arenaCapacity = capacity.arenaBytes;
  memory_ = backend.allocate(carve(nullptr, capacity, batch_, blankPlans_));
  carve(memory_.get(), capacity, batch_, blankPlans_);
  backend.upload(&batch_.tableState->start, &startTables(), sizeof(Tables));
}

void PlaneEncoder::encode(const PictureView& before, std::span<const AnalysedFrame> frames,
                          std::span<CodedPlane> coded) {
  for (size_t first = 0; first < frames.size();) {
    // A batch has one tuning, so it ends where the hurry begins or ends.
    const auto rest = frames.subspan(first);
    const size_t left = std::ranges::find(rest, !rest.front().hurried, &AnalysedFrame::hurried) - rest.begin();
    const size_t count = (left - 1) / ((left - 1) / batchFrames_ + 1) + 1;  // Batches are of equal size.
    start(first == 0 ? before : frames[first - 1].picture, frames.subspan(first, count));
    Totals totals{};
    backend_.download(&totals, batch_.totals, sizeof totals);
    const bool fits = !batch_.overflows(totals);
    if (!fits && count == 1) throw Error(ErrorKind::kFailed, "a frame does not fit the encoder's memory");
    // The next batch aims at seven eighths of the arena, assuming that its frames are like these.
    const uint64_t suitable = count * batch_.arenaCapacity * 7 / 8 / (totals.arenaBytes + totals.outputBound + 1);
    batchFrames_ = toSize(std::clamp<uint64_t>(suitable, 1, fits ? blankPlans_.size() : count / 2));
    if (!fits) continue;
    collect(totals, coded.subspan(first, count));
    first += count;
  }
}

void PlaneEncoder::start(const PictureView& before, std::span<const AnalysedFrame> frames) {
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
  backend_.run(batch_);
}

void PlaneEncoder::collect(const Totals& totals, std::span<CodedPlane> coded) {
  download(backend_, plans_, batch_.frames, coded.size());
  download(backend_, segments_, batch_.segments, totals.segments);
  download(backend_, updates_, batch_.updates, totals.updates);
  output_ = backend_.borrow(batch_.arena + totals.arenaBytes, toSize(totals.outputBytes));
  parallelForIfLarge(toSize(totals.outputBytes), coded.size(), [&](size_t f) { describe(plans_[f], coded[f]); });
  std::ranges::sort(updates_, {}, [](const FrameUpdate& each) { return each.update.context; });
  for (const FrameUpdate& each : updates_) coded[each.frame].header.tables.push_back(each.update);
}

void PlaneEncoder::describe(const FramePlan& plan, CodedPlane& coded) const {
  PlaneHeader& header = coded.header;
  header.reset();
  coded.segments.clear();
  coded.key = plan.key;
  header.changed = plan.active;
  if (!plan.active) return;
  header.slots = batch_.tuning.slots;
  header.statesLive = plan.statesLive;
  header.live = plan.live;
  header.keptSlot = plan.keptSlot;
  header.vectors.assign(plan.rules.vectors.begin(), plan.rules.vectors.begin() + plan.rules.vectorCount);
  header.emptiesPalette = plan.emptiesPalette;
  header.colourKeys.resize(plan.rules.newColours);
  std::copy_n(output_ + plan.coloursAt, plan.rules.newColours * sizeof(uint32_t),
              reinterpret_cast<uint8_t*>(header.colourKeys.data()));
  header.copies = plan.copyCount;
  for (const Segment& segment : std::span(segments_).subspan(plan.firstSegment, plan.segmentCount)) {
    if (segment.holdsCopies) {
      header.copySegmentBytes.push_back(segment.bytes);
    } else {
      header.tileSegments.push_back({static_cast<int>(segment.first), static_cast<int>(segment.count), segment.bytes});
    }
    const uint8_t* bytes = output_ + segment.at;
    coded.segments.insert(coded.segments.end(), bytes, bytes + segment.bytes);
  }
}

}  // namespace rdv::screen
