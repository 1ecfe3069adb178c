#pragma once

#include <string>
#include <vector>

#include "container/format/fields.h"
#include "core/marks.h"
#include "core/stream.h"

// Serialises and parses the bodies of attachment, video properties, frame side data, omissions and mark list chunks,
// for Writer and Parser. The parsers throw ErrorKind::kDamaged, or ErrorKind::kFailed if the body needs a newer format
// version.
namespace rdv::container {

// One piece of an attached file. A file that is larger than a chunk takes several, in order.
struct AttachmentPiece {
  uint32_t track = 0;
  Bytes data;
};

// Writes the body up to the data, which the caller appends.
void putAttachmentFields(FieldWriter& out, uint32_t track);
AttachmentPiece parseAttachment(Bytes body);

// The video properties are the video stream's parameters and side data.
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

// The omissions name the parts of the source that were left out. The body ends with its own length, so that it can be
// found by reading backwards from the closing chunk. `out` must be empty.
void putOmissions(FieldWriter& out, const std::vector<std::string>& leftOut);
std::vector<std::string> parseOmissions(Bytes body);

// The mark list repeats the marks of the frames, and is found like the omissions. An older program may copy it into a
// file with other frames, so it states its own offset and counts only there. `out` must be empty.
void putMarkList(FieldWriter& out, uint64_t offset, const std::vector<Mark>& marks);
std::vector<Mark> parseMarkList(Bytes body, uint64_t offset);

}  // namespace rdv::container
