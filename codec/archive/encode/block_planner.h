#pragma once

#include <cstdint>
#include <vector>

#include "codec/archive/encode/tuning.h"
#include "codec/archive/model/map_model.h"
#include "codec/screen/encode/batch.h"

// Chooses the base and the mode of each block of a plane, in raster order. It prefers the bases that MapModel codes
// most cheaply, which are those of the neighbours.
namespace rdv::archive {

class BlockPlanner {
 public:
  explicit BlockPlanner(const Tuning& tuning) : tuning_(tuning) {}

  // Fills the map from the batch's only frame, and returns whether its photo blocks should be coded in bands.
  bool plan(const screen::Batch& batch, const Sources& sources, WordView source, BlockMap& map);

 private:
  class Frame;

  Tuning tuning_;
  std::vector<uint32_t> seen_;  // a hash set of the patches of 2x2 words in earlier blocks
  int lastPhotoBlocks_ = 0;
};

}  // namespace rdv::archive
