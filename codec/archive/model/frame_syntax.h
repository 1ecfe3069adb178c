#pragma once

#include <cstdint>

#include "codec/archive/model/group_model.h"

// The fields of a packet that come before a plane's blocks, and the plain form of a plane that does not compress.
namespace rdv::archive {

struct KeyHeader {
  GroupSettings settings;
  bool stored = false;  // The frame's samples follow as they are.
};

struct PlaneHeader {
  bool changed = false;
  LiveComponents live;
  bool keepsPrevious = false;  // After this frame, the next reference slot holds the plane of the frame before it.
  bool banded = false;
};

// Returns the most table bits that a picture of this size may have. That keeps the work of a key frame in proportion.
int maxTableBits(const Geometry& geometry);

// Throws ErrorKind::kDamaged for a value that the format forbids.
KeyHeader codeKeyHeader(RangeCoder& coder, const Geometry& geometry, const KeyHeader& given);

LiveComponents codeLiveComponents(RangeCoder& coder, const PlaneLayout& layout, LiveComponents given);
// `before` holds the plane's live components so far.
PlaneHeader codePlaneHeader(RangeCoder& coder, GroupModel& model, const PlaneLayout& layout, bool key,
                            LiveComponents before, const PlaneHeader& given);

// Codes the live samples without a model, and leaves the plane in the canvas. `source` is null in a decoder.
void codeStoredPlane(RangeCoder& coder, const PlaneGeometry& plane, LiveComponents live, WordView source,
                     const Canvas& canvas);

}  // namespace rdv::archive
