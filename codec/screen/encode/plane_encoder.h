#pragma once

#include <span>
#include <vector>

#include "codec/analysis/frame_stats.h"
#include "codec/screen/encode/backend.h"

// The host's side of encoding one plane, which PictureEncoder uses. It owns the memory of the passes (batch.h), runs
// them on as many frames at a time as fit the arena, and collects the headers and segments that they produce.
namespace rdv::screen {

// Says how much an encoder takes on at once.
struct Capacity {
  size_t frames = 0;  // in a batch
  size_t arenaBytes = 0;
  bool cachesAnchors = false;  // whether tiles far from any change reuse their anchors
};

// A frame with the results of its analysis. The pointers are into the backend's memory.
struct AnalysedFrame {
  PictureView picture;
  const uint8_t* changedTiles = nullptr;
  FrameStats stats{};
  bool key = false;
  bool hurried = false;

  [[nodiscard]] bool isRepeat() const { return !key && stats.changedTiles == 0; }
};

// The result for one plane of one frame, on the host.
struct CodedPlane {
  bool key = false;
  PlaneHeader header;
  std::vector<uint8_t> segments;
};

// Returns the most that one frame of this plane can need of the arena.
size_t maxArenaBytes(const PlaneGeometry& plane);
// Returns the memory that an encoder needs for each frame of its capacity, apart from the arena.
size_t bytesPerFrame(const Geometry& geometry, int plane, const Tuning& tuning);

class PlaneEncoder {
 public:
  PlaneEncoder(EncodeBackend& backend, const Geometry& geometry, int plane, const Tuning& tuning,
               const Capacity& capacity, uint8_t* arena);

  // `before` is the picture that precedes the first frame. `coded` has an element for each frame.
  void encode(const PictureView& before, std::span<const AnalysedFrame> frames, std::span<CodedPlane> coded);

 private:
  void start(const PictureView& before, std::span<const AnalysedFrame> frames);
  void collect(const Totals& totals, std::span<CodedPlane> coded);
  void describe(const FramePlan& plan, CodedPlane& coded) const;

  EncodeBackend& backend_;
  Tuning tuning_;
  Batch batch_;
  Block memory_{nullptr, nullptr};
  std::vector<FramePlan> blankPlans_;
  size_t batchFrames_;
  // These are the host's copies of the last batch's results.
  std::vector<FramePlan> plans_;
  std::vector<Segment> segments_;
  std::vector<FrameUpdate> updates_;
  const uint8_t* output_ = nullptr;
};

}  // namespace rdv::screen
