#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "codec/analysis/frame_stats.h"
#include "codec/analysis/tile_scan.h"
#include "codec/codec.h"
#include "codec/common/tile_runs.h"

// The first pass of every CPU encoder. It compares each tile with the frame before, and computes the digest and the bit
// usage of those that changed. An unchanged tile keeps its earlier statistics, so it costs only the comparison.
//
// Frames come in steps of several, which gives many threads work between barriers. The frames are borrowed, so the
// analyser keeps its own copy of a step's last picture to compare the next step with.
namespace rdv {

class FrameAnalyser {
 public:
  // Is called on a worker thread for each changed tile, while its pixels are still in the cache.
  using TileVisitor = std::function<void(size_t frame, int tile)>;

  explicit FrameAnalyser(const EncoderSettings& settings);

  // Analyses one step of at most stepFrames() frames. They must stay valid until finish() has returned.
  void analyseFrames(std::span<const InputFrame> frames, const TileVisitor& visit);
  // Ends the step by copying what changed in it into the analyser's own picture. It may be left out if no tile changed.
  void finish();

  [[nodiscard]] size_t stepFrames() const { return frameStats_.size(); }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  // These describe the current step, and `index` counts its frames.
  [[nodiscard]] const FrameStats& frame(size_t index) const { return frameStats_[index]; }
  [[nodiscard]] std::span<const TileStats> tiles(size_t index) const;
  [[nodiscard]] PictureView pictureBefore(size_t index) const;
  // Returns whether the frame is the encoder's first, or was asked to be a key frame.
  [[nodiscard]] bool mustBeKey(size_t index) const { return frames_[index].key || (index == 0 && !started_); }

 private:
  // Returns a mask with bit i set if tile i of the run differs from the frame before.
  [[nodiscard]] uint32_t changedTiles(size_t index, TileRun run) const;
  void analyseRun(size_t index, TileRun run, const TileVisitor& visit);
  void fillUnchangedTiles(TileRun run);
  void sumFrameStats(size_t index);
  void updatePrevious(TileRun run);

  Geometry geometry_;
  TileScanner scanner_;
  // The same tiles, cut into runs of three lengths. Analysis takes long runs unless they give too few tasks.
  std::vector<TileRun> longRuns_;
  std::vector<TileRun> shortRuns_;
  std::vector<TileRun> streamedRuns_;  // for copying into previous_
  Picture previous_;                   // the last picture of the step before
  bool started_ = false;
  std::span<const InputFrame> frames_;
  std::vector<TileStats> latest_;  // each tile as it last changed; `changed` marks those that are stale in previous_
  std::vector<FrameStats> frameStats_;
  std::vector<TileStats> tileStats_;  // frame after frame
};

}  // namespace rdv
