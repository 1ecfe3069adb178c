#pragma once

#include "codec/archive/model/format.h"
#include "codec/codec.h"
#include "codec/screen/encode/tuning.h"

// The parameters that an effort level sets for the `archive` encoder.
namespace rdv::archive {

struct Tuning {
  GroupSettings group;
  screen::Tuning search;
  int photoScore;  // A block whose score (block_planner.cpp) is higher is a photo.
  // A film with this many photo blocks is coded in bands, which is quicker. With 0, still photos are too.
  int minBandedBlocks;
  uint64_t maxWork;  // between key frames, in the units of GroupModel::work
};

Tuning tuningFor(const Geometry& geometry, const EncoderSettings& settings);
uint64_t estimateEncoderBytes(const EncoderSettings& settings);

}  // namespace rdv::archive
