#include "codec/screen/encode/plane_encoder.h"

#include <algorithm>
#include <cstring>

#include "codec/screen/format/syntax_copies.h"
#include "core/error.h"
#include "core/runtime/parallel.h"

namespace rdv::screen {
namespace {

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

PlaneEncoder::PlaneEncoder(EncodeBackend& backend, const Geometry& geometry, int plane, const Tuning& tuning,
                           const Capacity& capacity, uint8_t* arena)
    : backend_(backend),
      batch_(backend, geometry, plane, tuning, capacity, arena),
      slots_(tuning.slots),
      maxFrames_(capacity.frames),
      batchFrames_(capacity.frames) {}

void PlaneEncoder::encode(const PictureView& before, std::span<const AnalysedFrame> frames,
                          std::span<CodedPlane> coded) {
  for (size_t first = 0; first < frames.size();) {
    // A batch has one tuning, so it ends where the hurry begins or ends.
    const auto rest = frames.subspan(first);
    const size_t left = std::ranges::find(rest, !rest.front().hurried, &AnalysedFrame::hurried) - rest.begin();
    const size_t count = (left - 1) / ((left - 1) / batchFrames_ + 1) + 1;  // Batches are of equal size.
    const Batch& batch = batch_.load(first == 0 ? before : frames[first - 1].picture, frames.subspan(first, count));
    backend_.run(batch);
    Totals totals{};
    backend_.download(&totals, batch.totals, sizeof totals);
    const bool fits = !batch.overflows(totals);
    if (!fits && count == 1) throw Error(ErrorKind::kFailed, "a frame does not fit the encoder's memory");
    // The next batch aims at seven eighths of the arena, assuming that its frames are like these.
    const uint64_t suitable = count * batch.arenaCapacity * 7 / 8 / (totals.arenaBytes + totals.outputBound + 1);
    batchFrames_ = toSize(std::clamp<uint64_t>(suitable, 1, fits ? maxFrames_ : count / 2));
    if (!fits) continue;
    collect(batch, totals, coded.subspan(first, count));
    first += count;
  }
}

void PlaneEncoder::collect(const Batch& batch, const Totals& totals, std::span<CodedPlane> coded) {
  download(backend_, plans_, batch.frames, coded.size());
  download(backend_, segments_, batch.segments, totals.segments);
  download(backend_, updates_, batch.updates, totals.updates);
  output_ = backend_.borrow(batch.arena + totals.arenaBytes, toSize(totals.outputBytes));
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
  header.slots = slots_;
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
