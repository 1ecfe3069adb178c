#include "codec/screen/decode/frame_painter.h"

#include <algorithm>
#include <numeric>

#include "codec/screen/decode/base_painter.h"
#include "codec/screen/decode/copy_links.h"

namespace rdv::screen {
namespace {

size_t laneJobs(const PaintPlan& plan) { return (plan.laneTiles + kPaintedLanes - 1) / kPaintedLanes; }
size_t cacheJobs(const PaintPlan& plan) { return plan.coded.empty() ? 0 : 1; }

}  // namespace

FramePainter::FramePainter(const PictureFormat& format, bool delivers, bool roomy, LanePainter lanePainter,
                           TaskGroup& group)
    : geometry_(Geometry::of(format)), lanePainter_(lanePainter), group_(group), output_(format, delivers) {
  for (int p = 0; p < geometry_.planes; ++p) planes_.emplace_back(geometry_.plane[p], roomy, group);
}

template <class Count, class Run>
void FramePainter::forJobs(std::span<const PlaneWork> frame, const Count& count, const Run& run) {
  std::array<size_t, kMaxPlanes + 1> firsts{};
  for (size_t p = 0; p < frame.size(); ++p) firsts[p + 1] = firsts[p] + count(*frame[p].plan);
  const auto body = [&, firsts, frame](size_t job) {
    size_t p = 0;
    while (job >= firsts[p + 1]) ++p;
    run(frame[p], job - firsts[p]);
  };
  group_.forEach(firsts[frame.size()], std::cref(body));
}

void FramePainter::paint(std::span<const PlaneWork> frame, bool wanted) {
  digest_.reset();
  const bool wasBehind = std::exchange(outputBehind_, true);
  wanted_ = wanted;
  for (const auto& [task, symbols, plan] : frame) {
    Plane& plane = planes_[task->plane];
    plane.freeRows = plane.store.startFrame(task->key, plan->tiles, plan->newRowCount);
    if (task->key) plane.colourCache.clear();
  }
  forJobs(
      frame, [](const PaintPlan& plan) { return laneJobs(plan) + plan.tiles.size() - plan.laneTiles; },
      [this](const PlaneWork& work, size_t i) {
        const size_t jobs = laneJobs(*work.plan);
        const size_t tiles = work.plan->laneTiles;
        if (i < jobs) return paintInLanes(work, tiles * i / jobs, tiles * (i + 1) / jobs);
        paintTile(work, tiles + i - jobs);
      });
  forJobs(
      frame, [](const PaintPlan& plan) { return cacheJobs(plan) + plan.waiting.size(); },
      [this](const PlaneWork& work, size_t i) {
        if (i < cacheJobs(*work.plan)) return updateColourCache(work);
        const int tile = work.plan->waiting[i - cacheJobs(*work.plan)];
        paintCovered(planes_[work.task->plane].store, *work.symbols, tile, true);
        finishTile(work, tile);
      });
  for (const PlaneWork& work : frame) planes_[work.task->plane].store.finishFrame(work.task->keptSlot);
  outputBehind_ = wasBehind || !wanted;
}

void FramePainter::paintBasesOf(const PlaneWork& work, size_t index) {
  const Plane& plane = planes_[work.task->plane];
  const int tile = work.plan->tiles[index];
  const auto [mask, first] = work.plan->newRows[index];
  paintBases(plane.store, plane.store.size().tile(tile), work.symbols->maps[tile], mask, plane.freeRows.data() + first);
}

void FramePainter::paintInLanes(const PlaneWork& work, size_t first, size_t end) {
  const auto tiles = std::span(work.plan->tiles).subspan(first, end - first);
  const Plane& plane = planes_[work.task->plane];
  const PlaneStore& store = plane.store;
  // A film outgrows the caches, so each tile's memory is fetched while the one before it is painted.
  for (size_t index = first; index < end; ++index) {
    if (index + 1 < end) {
      const int next = work.plan->tiles[index + 1];
      const auto [mask, firstRow] = work.plan->newRows[index + 1];
      prefetchBases(store, store.size().tile(next), work.symbols->maps[next]);
      for (const uint32_t id : plane.freeRows.subspan(firstRow, countBits(mask))) store.prefetchRow(id);
    }
    paintBasesOf(work, index);
  }
  lanePainter_(store, work.task->rules, *work.symbols, tiles);
  for (const int tile : tiles) finishTile(work, tile);
}

void FramePainter::paintTile(const PlaneWork& work, size_t index) {
  Plane& plane = planes_[work.task->plane];
  const PlaneSymbolBuffer& symbols = *work.symbols;
  const int tile = work.plan->tiles[index];
  paintBasesOf(work, index);
  if (const TileMap& map = symbols.maps[tile]; map.kind == TileKind::kMixed && map.hasDetail()) {
    // The list grows on this thread's stack, since its neighbours in memory belong to other threads.
    std::vector<ColourCacheUpdate> updates = std::move(plane.cacheUpdates[tile]);
    updates.clear();
    paintWords(plane.store, work.task->rules.channels, tile, map, symbols.covered(tile), symbols.words(tile).detail,
               plane.colourCache.words(), updates);
    plane.cacheUpdates[tile] = std::move(updates);
  }
  if (symbols.touched[tile] != 0) paintCovered(plane.store, symbols, tile, false);
  if (symbols.waits[tile] == 0) finishTile(work, tile);
}

void FramePainter::finishTile(const PlaneWork& work, int tile) {
  if (wanted_) output_.update(work.task->plane, planes_[work.task->plane].store, tile);
}

// Applies the frame's updates in the order of tiles, so that the last literal wins.
void FramePainter::updateColourCache(const PlaneWork& work) {
  Plane& plane = planes_[work.task->plane];
  for (const int tile : work.plan->coded) plane.colourCache.apply(plane.cacheUpdates[tile]);
}

uint64_t FramePainter::finishOutput() {
  if (std::exchange(outputBehind_, false)) {
    std::vector<std::pair<int, int>> behind;
    for (int p = 0; p < geometry_.planes; ++p) {
      for (int tile = 0; tile < geometry_.plane[p].tiles(); ++tile) {
        if (planes_[p].store.hasChangedRows(tile)) behind.emplace_back(p, tile);
      }
    }
    group_.forEach(behind.size(), [&](size_t i) {
      const auto [p, tile] = behind[i];
      output_.update(p, planes_[p].store, tile);
    });
  }
  if (!digest_) digest_ = std::accumulate(output_.tileDigests().begin(), output_.tileDigests().end(), uint64_t{0});
  return *digest_;
}

std::vector<FramePainter::SavedPlane> FramePainter::save() {
  std::vector<SavedPlane> saved;
  saved.reserve(planes_.size());
  for (Plane& plane : planes_) saved.push_back({plane.store.snapshot(), plane.colourCache.snapshot()});
  return saved;
}

void FramePainter::restore(std::span<const SavedPlane> saved) {
  digest_.reset();
  outputBehind_ = true;
  for (size_t p = 0; p < planes_.size(); ++p) {
    planes_[p].store.restore(saved[p].pictures);
    planes_[p].colourCache.restore(saved[p].colourCache);
  }
}

uint64_t FramePainter::sharedBytes() {
  uint64_t bytes = 0;
  for (Plane& plane : planes_) bytes += plane.store.bytesInUse() + plane.colourCache.sharedBytes();
  return bytes;
}

}  // namespace rdv::screen
