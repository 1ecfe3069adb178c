#pragma once

#include <span>
#include <vector>

#include "codec/screen/encode/plane_batch.h"

// The host's side of encoding one plane, which PictureEncoder uses. It runs the passes (batch.h)
// on as many frames at a time as fit the arena, and collects the headers and segments that they produce.
namespace rdv::screen {

// The result for one plane of one frame, on the host.
struct CodedPlane {
  bool key = false;
  PlaneHeader header;
  std::vector<uint8_t> segments;
};

// Returns the most that one frame of this plane can need of the arena.
size_t maxArenaBytes(const PlaneGeometry& plane);

class PlaneEncoder {
 public:
  PlaneEncoder(EncodeBackend& backend, const Geometry& geometry, int plane, const Tuning& tuning,
               const Capacity& capacity, uint8_t* arena);

  // `before` is the picture that precedes the first frame. `coded` has an element for each frame.
  void encode(const PictureView& before, std::span<const AnalysedFrame> frames, std::span<CodedPlane> coded);

 private:
  void collect(const Batch& batch, const Totals& totals, std::span<CodedPlane> coded);
  void describe(const FramePlan& plan, CodedPlane& coded) const;

  EncodeBackend& backend_;
  PlaneBatch batch_;
  int slots_;
  size_t maxFrames_;
  size_t batchFrames_;
  // These are the host's copies of the last batch's results.
  std::vector<FramePlan> plans_;
  std::vector<Segment> segments_;
  std::vector<FrameUpdate> updates_;
  const uint8_t* output_ = nullptr;
};

}  // namespace rdv::screen
