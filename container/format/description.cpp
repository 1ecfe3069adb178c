#include "container/format/description.h"

namespace rdv::container {
namespace {

constexpr uint8_t kMaxByte = 255;
constexpr uint8_t kMaxChromaSiting = 6;

template <class Enum>
void putEnum(FieldWriter& out, Enum value) {
  out.varint(static_cast<uint8_t>(value));
}

void putRational(FieldWriter& out, Rational value) {
  out.signedVarint(value.num);
  out.signedVarint(value.den);
}

Rational getRational(FieldReader& in) { return {in.signed32(), in.signed32()}; }

// Reads a frame rate or a pixel aspect ratio. The format allows any two numbers here, but callers divide by them, so a
// ratio that is not positive becomes "unknown".
Rational getRatioHint(FieldReader& in) {
  const Rational hint = getRational(in);
  return hint.num > 0 && hint.den > 0 ? hint : Rational{};
}

Rational getTimeBase(FieldReader& in) {
  const Rational timeBase = getRational(in);
  require(timeBase.num > 0 && timeBase.den > 0, "a time base is not positive");
  return timeBase;
}

// A plane is a shape byte and a byte for each component. docs/format/container.md, "Sync", lists their bits.
void putPlane(FieldWriter& out, const PlaneLayout& plane) {
  out.varint(plane.shiftX | plane.shiftY << 2 | (plane.count - 1) << 4 | (plane.palette ? 1 : 0) << 6);
  for (int c = 0; c < plane.count; ++c) {
    const Component& component = plane.components[c];
    out.fixed(static_cast<int>(component.role) << 4 | (component.bits - 1), 1);
  }
}

PlaneLayout getPlane(FieldReader& in) {
  const int shape = in.upTo(0x7f);
  PlaneLayout plane = PlaneLayout::of({}, shape & 3, shape >> 2 & 3);
  plane.palette = shape >> 6 != 0;
  for (const uint8_t component : in.raw((shape >> 4 & 3) + 1)) {
    plane.append(static_cast<Role>(component >> 4), (component & 15) + 1);
  }
  return plane;
}

void putFormat(FieldWriter& out, const PictureFormat& format) {
  validate(format);
  out.varint(format.width);
  out.varint(format.height);
  out.text(format.layout.name);
  out.varint(format.layout.planes.size());
  for (const PlaneLayout& plane : format.layout.planes) putPlane(out, plane);
}

PictureFormat getFormat(FieldReader& in) {
  constexpr int kMaxInt = std::numeric_limits<int>::max();  // validate() reports a bad size more clearly
  PictureFormat format{in.upTo(kMaxInt), in.upTo(kMaxInt), {.name = in.text()}};
  format.layout.planes.resize(in.count(kMaxPlanes));
  for (PlaneLayout& plane : format.layout.planes) plane = getPlane(in);
  validate(format);
  return format;
}

}  // namespace

void putTags(FieldWriter& out, const Tags& tags) {
  out.varint(tags.size());
  for (const auto& [name, value] : tags) {
    out.text(name);
    out.text(value);
  }
}

Tags getTags(FieldReader& in) {
  Tags tags(in.count(kMaxListItems));
  for (auto& [name, value] : tags) {
    name = in.text();
    value = in.text();
  }
  return tags;
}

void putSideData(FieldWriter& out, const SideData& sideData) {
  require(sideData.size() <= kMaxListItems, "a list is too long");
  out.varint(sideData.size());
  for (const auto& [name, bytes] : sideData) {
    out.text(name);
    out.blob(bytes);
  }
}

SideData getSideData(FieldReader& in) {
  SideData sideData(in.count(kMaxListItems));
  for (auto& [name, bytes] : sideData) {
    name = in.text();
    bytes = in.blob();
  }
  return sideData;
}

void putCodec(FieldWriter& out, CodecId codec) { putEnum(out, codec); }

CodecId getCodec(FieldReader& in) { return CodecId{in.upTo(kMaxByte)}; }

void putVideo(FieldWriter& out, const VideoDescription& video) {
  putFormat(out, video.format);
  putRational(out, video.timeBase);
  putRational(out, video.frameRate);
  putRational(out, video.pixelAspect);
  out.varint(video.colour.primaries);
  out.varint(video.colour.transfer);
  out.varint(video.colour.matrix);
  putEnum(out, video.colour.range);
  out.varint(video.colour.chromaSiting);
  putEnum(out, video.fieldOrder);
  out.varint(video.displayMatrix ? 1 : 0);
  if (!video.displayMatrix) return;
  for (const int32_t entry : *video.displayMatrix) out.signedVarint(entry);
}

VideoDescription getVideo(FieldReader& in) {
  VideoDescription video;
  video.format = getFormat(in);
  video.timeBase = getTimeBase(in);
  video.frameRate = getRatioHint(in);
  video.pixelAspect = getRatioHint(in);
  video.colour = {in.upTo(kMaxByte), in.upTo(kMaxByte), in.upTo(kMaxByte), in.upTo(ColourRange::kFull),
                  in.upTo(kMaxChromaSiting)};
  video.fieldOrder = in.upTo(FieldOrder::kBottomFirst);
  if (in.upTo(true)) {
    for (int32_t& entry : video.displayMatrix.emplace()) entry = in.signed32();
  }
  return video;
}

void putTrack(FieldWriter& out, const Track& track) {
  putEnum(out, track.kind);
  out.text(track.codec);
  putRational(out, track.timeBase);
  out.blob(track.kind == TrackKind::kAttachment ? Bytes() : Bytes(track.setup));
  putTags(out, track.parameters);
}

Track getTrack(FieldReader& in, uint64_t version) {
  Track track;
  track.kind = in.upTo(version < kVersionOfExtraTrackKinds ? TrackKind::kSubtitle : TrackKind{kMaxByte});
  require(track.kind >= TrackKind::kAudio, "a track is of no known kind");
  track.codec = in.text();
  track.timeBase = getTimeBase(in);
  track.setup = in.blob();
  track.parameters = getTags(in);
  return track;
}

void putChapter(FieldWriter& out, const Chapter& chapter) {
  putRational(out, chapter.timeBase);
  out.signedVarint(chapter.start);
  out.signedVarint(chapter.end);
  putTags(out, chapter.tags);
}

Chapter getChapter(FieldReader& in) { return {getTimeBase(in), in.signedVarint(), in.signedVarint(), getTags(in)}; }

}  // namespace rdv::container
