#pragma once

#include "codec/archive/model/format.h"
#include "codec/codec.h"
#include "codec/screen/encode/tuning.h"

// The parameters that an effort level sets for the `archive` encoder.
namespace rdv::archive {

struct Tuning {
  GroupSettings group;
  screen::Tuning search;
  int photoShare;    // A block is a photo if more than so many 256ths of its words are new.
  uint64_t maxWork;  // between key frames, in the units of GroupModel::work
};

Tuning tuningFor(const Geometry& geometry, const EncoderSettings& settings);

}  // namespace rdv::archive
