#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "codec/analysis/tile_scan.h"
#include "codec/codec.h"
#include "codec/common/tile_runs.h"

// Finds out on the host which tiles of a frame need to cross the bus, for FrameUploader.
namespace rdv::gpu {

class HostChanges {
 public:
  // Without `compares`, only the regions that a caller names rule tiles out.
  HostChanges(const PictureFormat& format, bool compares);

  // Fills `changed` with a flag for each tile of each frame but the first, which says whether it may differ from the
  // frame before.
  void find(std::span<const InputFrame> frames, uint8_t* changed) const;

 private:
  void markRegions(std::span<const Region> regions, uint8_t* changed) const;
  void compareRun(const InputFrame& before, const InputFrame& frame, TileRun run, uint8_t* changed) const;

  PictureFormat format_;
  Geometry geometry_;
  TileScanner scanner_ = tileScanner(false);
  std::vector<TileRun> runs_;  // It is empty if nothing is compared.
};

}  // namespace rdv::gpu
