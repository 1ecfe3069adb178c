#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "codec/analysis/frame_stats.h"
#include "codec/analysis/tile_scan.h"
#include "codec/codec.h"
#include "codec/common/tile_runs.h"

namespace rdv {

// Surveys frames on the CPU, a step of several at a time, and keeps a copy of the last for the next step.
class FrameAnalyser {
 public:
  // Called on worker threads for each changed tile while it is in the cache.
  using Visitor = std::function<void(size_t frame, int tile)>;

  explicit FrameAnalyser(const EncoderSettings& settings);

  // Takes at most stepFrames() frames, which must stay valid until finish().
  void survey(std::span<const InputFrame> frames, const Visitor& visit);
  void finish();

  [[nodiscard]] size_t stepFrames() const { return frameSurveys_.size(); }
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] const FrameStats& frame(size_t index) const { return frameSurveys_[index]; }
  [[nodiscard]] std::span<const TileStats> tiles(size_t index) const;
  [[nodiscard]] PictureView pictureBefore(size_t index) const;
  // Whether the frame is the first of all, or was asked to be a key frame.
  [[nodiscard]] bool mustBeKey(size_t index) const { return frames_[index].key || (index == 0 && !started_); }

 private:
  [[nodiscard]] uint32_t changedTiles(size_t index, TileRun run) const;
  void surveyRun(size_t index, TileRun run, const Visitor& visit);
  void carryOver(TileRun run);
  void sumUp(size_t index);
  void keepRun(TileRun run);

  Geometry geometry_;
  TileScanner scanner_;
  std::vector<TileRun> longRuns_;
  std::vector<TileRun> shortRuns_;
  std::vector<TileRun> streamedRuns_;
  Picture kept_;
  bool started_ = false;
  std::span<const InputFrame> frames_;
  std::vector<TileStats> latest_;  // `changed` marks the tiles that kept_ lacks
  std::vector<FrameStats> frameSurveys_;
  std::vector<TileStats> tileSurveys_;
};

}  // namespace rdv
