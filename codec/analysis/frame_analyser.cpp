#include "codec/analysis/frame_analyser.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "codec/common/digest.h"
#include "codec/common/prefetch.h"
#include "core/error.h"
#include "core/runtime/parallel.h"

namespace rdv {
namespace {

constexpr int kLongRun = 31;  // in tiles; (1 << count) - 1 must fit the 32-bit masks
constexpr int kShortRun = 4;
constexpr size_t kTasksPerThread = 8;

// Returns a bit for each of the `count` tiles from `first` on that the region overlaps. A region is in pixels, and a
// tile in words of a plane that may be subsampled.
uint32_t overlappedTiles(const Region& region, const Tile& first, int count, const PlaneLayout& layout) {
  if (region.y >= (first.y + first.height) << layout.shiftY ||
      int64_t{region.y} + region.height <= first.y << layout.shiftY)
    return 0;
  const int64_t side = kTileSide << layout.shiftX;
  const int64_t left = int64_t{region.x} - (first.x << layout.shiftX);
  const auto tilesBefore = [&](int64_t x) { return (1U << std::clamp<int64_t>(x / side, 0, count)) - 1; };
  return tilesBefore(left + region.width + side - 1) & ~tilesBefore(left);
}

// Longer steps keep many threads busy between barriers, but the caller must hold all their frames in memory. So the
// length of a step grows with the number of threads, up to a limit.
size_t framesInStep(size_t pictureBytes) {
  constexpr size_t kBytesPerThread = size_t{16} << 20;
  constexpr size_t kMaxFrames = 32;
  const size_t frames = kBytesPerThread * std::clamp(threadCount(), 2, 16) / pictureBytes;
  return std::clamp<size_t>(frames, 1, kMaxFrames) * (threadCount() > 4 ? 2 : 1);
}

// Returns the first consecutive tiles of the run whose bits are set, at most kStreamedTiles, and clears their bits.
TileRun popConsecutiveTiles(TileRun run, uint32_t& bits) {
  const int first = std::countr_zero(bits);
  const int count = std::min(std::countr_one(bits >> first), kStreamedTiles);
  bits &= ~(((1U << count) - 1) << first);
  return {run.first + first, count};
}

}  // namespace

FrameAnalyser::FrameAnalyser(const EncoderSettings& settings)
    : geometry_(Geometry::of(settings.format)),
      scanner_(tileScanner(settings.scalar)),
      longRuns_(tileRuns(geometry_, kLongRun)),
      shortRuns_(tileRuns(geometry_, kShortRun)),
      streamedRuns_(tileRuns(geometry_, kStreamedTiles)),
      previous_(settings.format),
      latest_(geometry_.tiles),
      frameStats_(framesInStep(geometry_.bytes)),
      tileStats_(frameStats_.size() * geometry_.tiles) {}

std::span<const TileStats> FrameAnalyser::tiles(size_t index) const {
  return std::span(tileStats_).subspan(index * geometry_.tiles, geometry_.tiles);
}

PictureView FrameAnalyser::pictureBefore(size_t index) const {
  return index == 0 ? previous_.view() : frames_[index - 1].picture;
}

void FrameAnalyser::analyseFrames(std::span<const InputFrame> frames, const TileVisitor& visit) {
  if (std::ranges::any_of(frames, [](const InputFrame& frame) { return frame.memory != Memory::kHost; })) {
    throw Error(ErrorKind::kFailed, "a CPU encoder cannot read frames in device memory");
  }
  frames_ = frames;
  const size_t tasks = kTasksPerThread * threadCount();
  const std::vector<TileRun>& runs = longRuns_.size() * frames.size() >= tasks ? longRuns_ : shortRuns_;
  // A task takes one run through several frames, so that it reads most of them from memory only once.
  const size_t parts = std::min((tasks + runs.size() - 1) / runs.size(), frames.size());
  parallelFor(runs.size() * parts, [&](size_t task) {
    const size_t part = task % parts;
    for (size_t index = frames.size() * part / parts; index < frames.size() * (part + 1) / parts; ++index) {
      analyseRun(index, runs[task / parts], visit);
    }
  });
  const size_t bytes = frames.size() * geometry_.tiles * kCacheLine;  // Both loops touch about a line for each tile.
  parallelForIfLarge(bytes, runs.size(), [&](size_t run) { fillUnchangedTiles(runs[run]); });
  parallelForIfLarge(bytes, frames.size(), [&](size_t index) { sumFrameStats(index); });
}

uint32_t FrameAnalyser::changedTiles(size_t index, TileRun run) const {
  uint32_t candidates = (1U << run.count) - 1;
  if (index == 0 && !started_) return candidates;
  const Tile first = geometry_.tile(run.first);
  const PlaneGeometry& plane = geometry_.plane[first.plane];
  // The caller's regions rule out tiles without reading them. They say nothing about a palette.
  if (const auto& regions = frames_[index].changed; regions && !plane.layout.palette) {
    candidates = 0;
    for (const Region& region : *regions) candidates |= overlappedTiles(region, first, run.count, plane.layout);
  }
  return scanner_.findDifferingTiles(
      tileRows(geometry_, first, frames_[index].picture), tileRows(geometry_, first, pictureBefore(index)),
      first.height, runRowBytes(geometry_, run), size_t{kTileSide} * plane.layout.wordBytes, candidates);
}

void FrameAnalyser::analyseRun(size_t index, TileRun run, const TileVisitor& visit) {
  const uint32_t changed = changedTiles(index, run);
  uint32_t unfetched = changed;
  const PictureView& picture = frames_[index].picture;
  for (int t = run.first; t < run.first + run.count; ++t) {
    TileStats& stats = tileStats_[index * geometry_.tiles + t];
    stats.changed = (changed >> (t - run.first) & 1) != 0;
    if (!stats.changed) continue;
    const Tile tile = geometry_.tile(t);
    // Neighbouring changed tiles are prefetched together, since memory delivers long rows faster.
    if ((unfetched >> (t - run.first) & 1) != 0) {
      const auto rows = tileRows(geometry_, tile, picture);
      prefetchRows(rows.first, rows.stride, runRowBytes(geometry_, popConsecutiveTiles(run, unfetched)), tile.height);
    }
    stats.digest = tileDigest(geometry_, tile, picture);
    stats.bitUsage =
        scanner_.bitUsage(tileRows(geometry_, tile, picture), tile, geometry_.plane[tile.plane].layout.wordBytes);
    if (visit) visit(index, t);
  }
}

// Gives each unchanged tile the statistics that it had when it last changed.
void FrameAnalyser::fillUnchangedTiles(TileRun run) {
  for (size_t index = 0; index < frames_.size(); ++index) {
    for (int t = run.first; t < run.first + run.count; ++t) {
      TileStats& stats = tileStats_[index * geometry_.tiles + t];
      if (stats.changed) {
        latest_[t] = stats;
      } else {
        stats = {latest_[t].digest, latest_[t].bitUsage, false};
      }
    }
  }
}

void FrameAnalyser::sumFrameStats(size_t index) {
  FrameStats& frame = frameStats_[index] = {};
  for (int p = 0; p < geometry_.planes; ++p) {
    const PlaneGeometry& plane = geometry_.plane[p];
    BitUsage usage;
    for (const TileStats& tile : tiles(index).subspan(plane.firstTile, plane.tiles())) {
      frame.digest += tile.digest;
      frame.changedTiles += tile.changed ? 1 : 0;
      usage.add(tile.bitUsage);
    }
    frame.setBits[p] = usage.any;
    frame.clearBits[p] = ~usage.all;
  }
}

// Copies the run's tiles that changed during the step from its last frame into previous_.
void FrameAnalyser::updatePrevious(TileRun run) {
  uint32_t stale = 0;
  for (int i = 0; i < run.count; ++i) stale |= std::exchange(latest_[run.first + i].changed, false) ? 1U << i : 0;
  while (stale != 0) {
    const TileRun consecutive = popConsecutiveTiles(run, stale);
    const Tile first = geometry_.tile(consecutive.first);
    const auto from = tileRows(geometry_, first, frames_.back().picture);
    const auto to = tileRows(geometry_, first, previous_.mutableView());
    copyRowsWithPrefetch(to.first, to.stride, from.first, from.stride, runRowBytes(geometry_, consecutive),
                         first.height);
  }
}

void FrameAnalyser::finish() {
  parallelFor(streamedRuns_.size(), [&](size_t run) { updatePrevious(streamedRuns_[run]); });
  started_ = true;
}

}  // namespace rdv
