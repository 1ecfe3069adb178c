#include "container/format/extras.h"

#include <utility>

#include "container/format/bodies.h"
#include "container/format/chunk.h"
#include "container/format/description.h"

namespace rdv::container {

void putAttachmentFields(FieldWriter& out, uint32_t track) {
  out.varint(kVersionOfExtraTrackKinds);
  out.varint(track);
}

AttachmentPiece parseAttachment(Bytes body) {
  FieldReader in(body);
  checkVersion(in);
  return {static_cast<uint32_t>(in.varint(kMaxTracks)), in.rest()};
}

void putVideoProperties(FieldWriter& out, const Metadata& metadata) {
  putTags(out, metadata.videoParameters);
  putSideData(out, metadata.videoSideData);
}

void parseVideoProperties(Bytes body, Metadata& metadata) {
  FieldReader in(body);
  Tags parameters = getTags(in);
  SideData sideData = getSideData(in);
  in.expectEnd();
  metadata.videoParameters = std::move(parameters);
  metadata.videoSideData = std::move(sideData);
}

void putFrameSideData(FieldWriter& out, const FrameSideData& frame) {
  out.varint(frame.restated ? 1 : 0);
  putSideData(out, frame.sideData);
}

FrameSideData parseFrameSideData(Bytes body) {
  FieldReader in(body);
  FrameSideData frame{in.upTo(true), getSideData(in)};
  in.expectEnd();
  return frame;
}

void putOmissions(FieldWriter& out, const std::vector<std::string>& leftOut) {
  require(leftOut.size() <= kMaxListItems, "a list is too long");
  out.varint(leftOut.size());
  for (const std::string& item : leftOut) out.text(item);
  out.fixed(out.bytes().size() + kTrailingLengthBytes, kTrailingLengthBytes);
}

std::vector<std::string> parseOmissions(Bytes body) {
  FieldReader in(body);
  std::vector<std::string> leftOut(in.count(kMaxListItems));
  for (std::string& item : leftOut) item = in.text();
  require(in.fixed(kTrailingLengthBytes) == body.size(), "the list of omissions gives a wrong length");
  in.expectEnd();
  return leftOut;
}

void putMarkList(FieldWriter& out, uint64_t offset, const std::vector<Mark>& marks) {
  out.varint(offset);
  out.varint(marks.size());
  for (const Mark& mark : marks) {
    out.varint(mark.frame);
    out.signedVarint(mark.pts);
    out.text(mark.text);
  }
  out.fixed(out.bytes().size() + kTrailingLengthBytes, kTrailingLengthBytes);
}

std::vector<Mark> parseMarkList(Bytes body, uint64_t offset) {
  FieldReader in(body);
  if (in.varint() != offset) return {};
  std::vector<Mark> marks(in.count(kMaxMarks));
  for (Mark& mark : marks) {
    mark = {in.upTo(kMaxCount), toNanoseconds(in.signedVarint(), kNanosecondTimeBase),
            in.text().substr(0, kMaxMarkBytes)};
  }
  require(in.fixed(kTrailingLengthBytes) == body.size(), "the list of marks gives a wrong length");
  in.expectEnd();
  return marks;
}

}  // namespace rdv::container
