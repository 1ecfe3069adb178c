#include "codec/surveyor.h"

#include <algorithm>

#include "codec/digest.h"
#include "core/error.h"

namespace rdv {
namespace {

bool touches(const Region& region, const Tile& tile, const PlaneLayout& layout) {
  return region.x < (tile.x + tile.width) << layout.shiftX &&
         int64_t{region.x} + region.width > tile.x << layout.shiftX &&
         region.y < (tile.y + tile.height) << layout.shiftY &&
         int64_t{region.y} + region.height > tile.y << layout.shiftY;
}

}  // namespace

size_t cpuStepFrames(size_t pictureBytes) {
  // Longer steps keep many threads busy between barriers, but the caller must hold all their frames.
  constexpr size_t kBytesPerThread = size_t{16} << 20;
  constexpr size_t kMostFrames = 32;
  return std::clamp<size_t>(kBytesPerThread * std::clamp(threadCount(), 2, 16) / pictureBytes, 1, kMostFrames);
}

// With many threads, steps are doubled: an encoder's stages have longer tails than a decoder's.
Surveyor::Surveyor(const EncoderSettings& settings)
    : geometry_(Geometry::of(settings.format)),
      scanner_(tileScanner(settings.plain)),
      runs_(tileRuns(geometry_)),
      kept_(settings.format),
      latest_(geometry_.tiles),
      frameSurveys_(cpuStepFrames(geometry_.bytes) * (threadCount() > 4 ? 2 : 1)),
      tileSurveys_(frameSurveys_.size() * geometry_.tiles) {}

std::span<const TileSurvey> Surveyor::tiles(size_t index) const {
  return std::span(tileSurveys_).subspan(index * geometry_.tiles, geometry_.tiles);
}

PictureView Surveyor::pictureBefore(size_t index) const {
  return index == 0 ? kept_.view() : frames_[index - 1].picture;
}

void Surveyor::survey(std::span<const InputFrame> frames, const Visitor& visit) {
  if (std::ranges::any_of(frames, [](const InputFrame& frame) { return frame.memory != Memory::kHost; })) {
    throw Error(Fault::kFailed, "a CPU encoder cannot read frames in device memory");
  }
  frames_ = frames;
  parallelFor(runs_.size(), [&](size_t run) { surveyRun(runs_[run], visit); });
  spreadIfLarge(frames.size() * geometry_.tiles * 64, frames.size(),
                [&](size_t index) { sumUp(index); });  // a cache line each
}

uint32_t Surveyor::changedTiles(size_t index, TileRun run) const {
  uint32_t suspects = (1U << run.count) - 1;
  if (index == 0 && !started_) return suspects;
  const Tile first = geometry_.tile(run.first);
  const PlaneGeometry& plane = geometry_.plane[first.plane];
  if (const auto& regions = frames_[index].changed; regions && !plane.layout.palette) {
    for (int i = 0; i < run.count; ++i) {
      const Tile tile = geometry_.tile(run.first + i);
      const auto inside = [&](const Region& region) { return touches(region, tile, plane.layout); };
      if (std::ranges::none_of(*regions, inside)) suspects &= ~(1U << i);
    }
  }
  const size_t words = std::min(run.count * kTileSide, plane.width - first.x);
  return scanner_.differences(rowsOf(geometry_, first, frames_[index].picture),
                              rowsOf(geometry_, first, pictureBefore(index)), first.height,
                              words * plane.layout.wordBytes, size_t{kTileSide} * plane.layout.wordBytes, suspects);
}

// One run through all frames of the step, so that each frame is read from memory once.
void Surveyor::surveyRun(TileRun run, const Visitor& visit) {
  for (size_t index = 0; index < frames_.size(); ++index) {
    const uint32_t changed = changedTiles(index, run);
    const PictureView& picture = frames_[index].picture;
    for (int t = run.first; t < run.first + run.count; ++t) {
      const bool differs = (changed >> (t - run.first) & 1) != 0;
      if (differs) {
        const Tile tile = geometry_.tile(t);
        const int wordBytes = geometry_.plane[tile.plane].layout.wordBytes;
        latest_[t] = {tileDigest(geometry_, tile, picture),
                      scanner_.spread(rowsOf(geometry_, tile, picture), tile, wordBytes), true};
      }
      tileSurveys_[index * geometry_.tiles + t] = {latest_[t].digest, latest_[t].spread, differs};
      if (differs && visit) visit(index, t);
    }
  }
}

void Surveyor::sumUp(size_t index) {
  FrameSurvey& frame = frameSurveys_[index] = {};
  for (int p = 0; p < geometry_.planes; ++p) {
    const PlaneGeometry& plane = geometry_.plane[p];
    BitSpread spread;
    for (const TileSurvey& tile : tiles(index).subspan(plane.firstTile, plane.tiles())) {
      frame.digest += tile.digest;
      frame.changedTiles += tile.changed ? 1 : 0;
      spread.add(tile.spread);
    }
    frame.setBits[p] = spread.any;
    frame.clearBits[p] = ~spread.all;
  }
}

void Surveyor::finish() {
  parallelFor(runs_.size(), [&](size_t run) {
    for (int t = runs_[run].first; t < runs_[run].first + runs_[run].count; ++t) {
      if (latest_[t].changed) copyTile(geometry_, geometry_.tile(t), frames_.back().picture, kept_.mutableView());
      latest_[t].changed = false;
    }
  });
  started_ = true;
}

}  // namespace rdv
