#include "gpu/batch/host_changes.h"

#include <algorithm>

#include "core/picture/change_map.h"
#include "core/runtime/parallel.h"

namespace rdv::gpu {
namespace {

constexpr int kRunTiles = 31;
constexpr size_t kTasksPerThread = 4;

}  // namespace

HostChanges::HostChanges(const PictureFormat& format, bool compares)
    : format_(format), geometry_(Geometry::of(format)) {
  if (compares) runs_ = tileRuns(geometry_, kRunTiles);
}

void HostChanges::find(std::span<const InputFrame> frames, uint8_t* changed) const {
  const auto flagsOf = [&](size_t f) { return changed + (f - 1) * geometry_.tiles; };
  const auto isCompared = [&](size_t f) {
    return !frames[f].changed && frames[f].memory == Memory::kHost && frames[f - 1].memory == Memory::kHost;
  };
  bool anyCompared = false;
  for (size_t f = 1; f < frames.size(); ++f) {
    std::fill_n(flagsOf(f), geometry_.tiles, frames[f].changed ? 0 : 1);
    if (const auto& regions = frames[f].changed) markRegions(*regions, flagsOf(f));
    anyCompared = anyCompared || isCompared(f);
  }
  if (!anyCompared || runs_.empty()) return;
  // A task takes one run through several frames, so that it reads most of them from memory only once.
  const size_t pairs = frames.size() - 1;
  const size_t parts = std::min((kTasksPerThread * threadCount() + runs_.size() - 1) / runs_.size(), pairs);
  parallelFor(runs_.size() * parts, [&](size_t task) {
    const size_t part = task % parts;
    for (size_t f = 1 + pairs * part / parts; f <= pairs * (part + 1) / parts; ++f) {
      if (isCompared(f)) compareRun(frames[f - 1], frames[f], runs_[task / parts], flagsOf(f));
    }
  });
}

// Regions say nothing about a palette.
void HostChanges::markRegions(std::span<const Region> regions, uint8_t* changed) const {
  for (int p = 0; p < geometry_.planes; ++p) {
    const PlaneGeometry& plane = geometry_.plane[p];
    if (plane.layout.palette) std::fill_n(changed + plane.firstTile, plane.tiles(), 1);
    for (const Region& region : regions) {
      const Region inside = intersection(region, wholePicture(format_));
      if (isEmpty(inside) || plane.layout.palette) continue;
      const Region words = wordsOf(format_, p, inside);
      for (int y = words.y / kTileSide; y < divideUp(words.y + words.height, kTileSide); ++y) {
        uint8_t* strip = changed + plane.firstTile + y * plane.tilesX;
        std::fill(strip + words.x / kTileSide, strip + divideUp(words.x + words.width, kTileSide), 1);
      }
    }
  }
}

void HostChanges::compareRun(const InputFrame& before, const InputFrame& frame, TileRun run, uint8_t* changed) const {
  const Tile first = geometry_.tile(run.first);
  const uint32_t differing = scanner_.findDifferingTiles(
      tileRows(geometry_, first, frame.picture), tileRows(geometry_, first, before.picture), first.height,
      runRowBytes(geometry_, run), size_t{kTileSide} * geometry_.plane[first.plane].layout.wordBytes,
      (1U << run.count) - 1);
  for (int i = 0; i < run.count; ++i) changed[run.first + i] = differing >> i & 1;
}

}  // namespace rdv::gpu
