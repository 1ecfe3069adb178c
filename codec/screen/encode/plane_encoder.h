#pragma once

#include <span>
#include <vector>

#include "codec/screen/encode/backend.h"

namespace rdv::screen {

// How much an encoder takes on at once.
struct Capacity {
  size_t frames = 0;
  size_t arenaBytes = 0;
  bool cachesAnchors = false;
};

// Its pointers are into the machine's memory.
struct SurveyedFrame {
  PictureView picture;
  const uint8_t* changedTiles = nullptr;
  FrameStats survey{};
  bool key = false;

  [[nodiscard]] bool isRepeat() const { return !key && survey.changedTiles == 0; }
};

// One plane of one frame, on the host.
struct CodedPlane {
  bool key = false;
  PlaneHeader header;
  std::vector<uint8_t> segments;
};

// The arena that one frame of this plane can need.
size_t mostArenaBytes(const PlaneGeometry& plane);
// What an encoder needs for each frame of its capacity.
size_t bytesPerFrame(const Geometry& geometry, int plane, const Tuning& tuning);

// Owns the memory of one plane's stages, and runs them on as many frames at a time as fit the arena.
class PlaneEncoder {
 public:
  PlaneEncoder(EncodeBackend& machine, const Geometry& geometry, int plane, const Tuning& tuning,
               const Capacity& capacity, uint8_t* arena);

  void encode(const PictureView& before, std::span<const SurveyedFrame> frames, std::span<CodedPlane> coded);

 private:
  void start(const PictureView& before, std::span<const SurveyedFrame> frames);
  void collect(const Totals& totals, std::span<CodedPlane> coded);
  void describe(const FramePlan& plan, CodedPlane& coded) const;

  EncodeBackend& machine_;
  Batch batch_;
  Block memory_{nullptr, nullptr};
  std::vector<FramePlan> blankPlans_;
  size_t batchFrames_;
  // Copies on the host.
  std::vector<FramePlan> plans_;
  std::vector<Segment> segments_;
  std::vector<FrameUpdate> updates_;
  const uint8_t* output_ = nullptr;
};

}  // namespace rdv::screen
