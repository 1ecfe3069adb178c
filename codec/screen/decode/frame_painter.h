#pragma once

#include <deque>
#include <span>
#include <vector>

#include "codec/screen/decode/frame_output.h"
#include "codec/screen/decode/lane_painter.h"
#include "codec/screen/decode/paint_plan.h"
#include "codec/screen/decode/tile_painter.h"
#include "core/runtime/scheduler.h"

// Paints frames for the CPU decoder, and holds the pictures and the context colour caches. All planes of a frame go
// through two parallel loops together. The first paints the bases, the coded words and the block copies from other
// frames. The second does the block copies within the frame and updates the caches.
namespace rdv::screen {

class FramePainter {
 public:
  struct SavedPlane {
    PlaneStore::Snapshot pictures;
    ColourCache::Snapshot colourCache;
  };

  // `lanePainter` may be null.
  FramePainter(const PictureFormat& format, bool delivers, bool roomy, LanePainter lanePainter, TaskGroup& group);

  // If the frame is `wanted`, each tile that is painted goes to the output at once, while it is in the cache.
  void paint(std::span<const PlaneWork> frame, bool wanted);
  // Brings the output up to date with the last frame, and returns the digest.
  uint64_t finishOutput();
  [[nodiscard]] const FrameOutput& output() const { return output_; }

  std::vector<SavedPlane> save();
  void restore(std::span<const SavedPlane> saved);
  // Returns the memory that all saved planes share with each other and with the painter.
  uint64_t sharedBytes();

 private:
  struct Plane {
    Plane(const PlaneGeometry& plane, bool roomy, TaskGroup& group)
        : store(plane, roomy, group), cacheUpdates(plane.tiles()) {}

    PlaneStore store;
    ColourCache colourCache;
    std::vector<std::vector<ColourCacheUpdate>> cacheUpdates;  // for each tile
    std::span<const uint32_t> freeRows;                        // for the frame that is being painted
  };

  // Calls run(work, i) for each plane's work, with i from 0 up to count(work), in one parallel loop.
  template <class Count, class Run>
  void forJobs(std::span<const PlaneWork> frame, const Count& count, const Run& run);
  // The indices of these three count the plan's tiles.
  void paintBasesOf(const PlaneWork& work, size_t index);
  void paintInLanes(const PlaneWork& work, size_t first, size_t end);
  void paintTile(const PlaneWork& work, size_t index);
  void finishTile(const PlaneWork& work, int tile);
  void updateColourCache(const PlaneWork& work);

  Geometry geometry_;
  LanePainter lanePainter_;
  TaskGroup& group_;
  std::deque<Plane> planes_;
  FrameOutput output_;
  bool wanted_ = false;        // of the frame that is being painted
  bool outputBehind_ = false;  // Some tiles have changed without going to the output.
  std::optional<uint64_t> digest_;
};

}  // namespace rdv::screen
