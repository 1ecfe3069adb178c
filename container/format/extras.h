#pragma once

#include <string>
#include <vector>

#include "container/format/fields.h"
#include "core/stream.h"

// The bodies of the chunks that hold attachments, side data and the list of what was left out. Parsers throw
// ErrorKind::kDamaged, or ErrorKind::kFailed for a newer version.
namespace rdv::container {

// One piece of an attached file. A file that is larger than a chunk takes several, in order.
struct AttachmentPiece {
  uint32_t track = 0;
  Bytes data;
};

// Writes all but the data, which ends the body.
void putAttachmentFields(FieldWriter& out, uint32_t track);
AttachmentPiece parseAttachment(Bytes body);

// The video stream's parameters and side data.
void putVideoProperties(FieldWriter& out, const Metadata& metadata);
void parseVideoProperties(Bytes body, Metadata& metadata);

struct FrameSideData {
  // Set in the copy that follows a key frame, which is there for readers that seek. Otherwise the side data applies
  // from the next frame on.
  bool restated = false;
  SideData sideData;
};

void putFrameSideData(FieldWriter& out, const FrameSideData& frame);
FrameSideData parseFrameSideData(Bytes body);

// The body ends with its own length, so that it can be found from the closing chunk. `out` must be empty.
void putOmissions(FieldWriter& out, const std::vector<std::string>& leftOut);
std::vector<std::string> parseOmissions(Bytes body);

}  // namespace rdv::container
