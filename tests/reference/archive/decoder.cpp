// Follows docs/format/archive.md, "Packets".
#include "tests/reference/archive/decoder.h"

#include "tests/reference/digest.h"

namespace rdv::reference::archive {
namespace {

int bandRows(const Shape& shape) { return 128 * ((shape.height + 2047) / 2048); }

Channels readLiveField(ArithmeticDecoder& in, const Shape& shape) {
  const uint32_t live = in.raw(static_cast<int>(shape.components.size()));
  uint32_t constants = 0;
  for (size_t i = 0; i < shape.components.size(); ++i) {
    const Component& component = shape.components[i];
    if ((live >> i & 1) == 0) constants |= u32(in.raw(component.bits)) << component.shift;
  }
  return {shape, live, constants};
}

// Calls `visit(mode, span)` for each maximal run of blocks with the same mode in row `y`, from left to right.
template <class Visit>
void forEachRun(const Shape& shape, const Map& map, int y, Visit visit) {
  const auto modeAt = [&](int x) { return map.blocks(x / kBlockSide, y / kBlockSide).mode; };
  for (int begin = 0; begin < shape.width;) {
    int end = begin;
    while (end < shape.width && modeAt(end) == modeAt(begin)) end += kBlockSide;
    visit(modeAt(begin), Span{y, begin, std::min(end, shape.width)});
    begin = end;
  }
}

}  // namespace

void Decoder::decode(PacketKind kind, std::span<const uint8_t> packet, const Steering& steering) {
  must(started_ || kind == PacketKind::kKey, Rule::kNoKeyFrame);
  started_ = false;
  if (kind != PacketKind::kRepeat) decodePacket(kind == PacketKind::kKey, packet, steering);
  started_ = true;
}

std::vector<Image> Decoder::picture() const {
  std::vector<Image> images;
  for (const Plane& plane : state_.value().planes) images.push_back(plane.references.previous);
  return images;
}

uint64_t Decoder::digest() const {
  uint64_t sum = 0;
  for (size_t p = 0; p < shapes_.size(); ++p) {
    sum += planeDigest(p, shapes_[p], state_.value().planes[p].references.previous);
  }
  return sum;
}

void Decoder::decodePacket(bool key, std::span<const uint8_t> packet, const Steering& steering) {
  ArithmeticDecoder in(packet, steering);
  untaken_ = packet;
  if (key) readKeyFields(in);
  const bool stored = key && in.raw(1) == 1;
  tally_.storedFrames += stored;
  for (int p = 0; p < std::ssize(shapes_); ++p) {
    if (stored) {
      decodeStoredPlane(in, p);
    } else {
      decodePlane(in, p, key);
    }
  }
}

void Decoder::readKeyFields(ArithmeticDecoder& in) {
  int tiles = 0;
  for (const Shape& shape : shapes_) tiles += shape.tiles();
  const int tableBits = in.raw(5);
  const int slots = in.raw(4);
  const int sure = in.raw(4);
  const int lesson = in.raw(2);
  must(tableBits >= 10 && tableBits <= std::min(22, 13 + len(tiles)) && slots <= 8 && sure != 0, Rule::kCount);

  state_ = State{startValues(), {tableBits, sure}, {lesson, decltype(PhotoState::lines)(tableBits - 2)}, {}};
  for (const Shape& shape : shapes_) {
    Plane& plane = state_->planes.emplace_back();
    plane.references.slots.resize(slots);
    for (int top = 0; top < shape.height; top += bandRows(shape)) plane.bands.emplace_back(shape.width);
  }
}

void Decoder::decodeStoredPlane(ArithmeticDecoder& in, int p) {
  const Shape& shape = shapes_[p];
  Plane& plane = state_->planes[p];
  plane.channels = readLiveField(in, shape);
  Image& words = plane.references.previous = Image(shape.width, shape.height);
  shape.whole().forEach([&](int x, int y) { words(x, y) = in.rawWord(plane.channels); });
}

void Decoder::decodePlane(ArithmeticDecoder& in, int p, bool key) {
  const Shape& shape = shapes_[p];
  Plane& plane = state_->planes[p];
  References& references = plane.references;
  const auto flag = [&](int i) { return state_->models.flag.at(i).readAndLearn(in); };
  if (!key && !flag(0)) return;
  if (key || flag(1)) plane.channels = readLiveField(in, shape);
  const bool kept = !key && flag(2);
  must(!kept || !references.slots.empty(), Rule::kKeptSlot);
  const bool inBands = flag(3);

  Frame frame{p, shape, plane.channels, in, state_->models, tally_, Image(shape.width, shape.height), {}};
  const Map& map = readMap(frame, key, references, plane.map);
  shape.whole().forEach([&](int x, int y) {
    frame.bases(x, y) = references.word(shape, map.blocks(x / kBlockSide, y / kBlockSide).base, x, y);
  });
  frame.words = frame.bases;
  if (inBands) decodeBands(frame, map);
  decodeRemainingSpans(frame, map, inBands);
  if (kept) references.slots[plane.timesKept++ % std::ssize(references.slots)] = std::move(references.previous);
  references.previous = std::move(frame.words);
}

void Decoder::decodeBands(Frame& frame, const Map& map) {
  int top = 0;
  for (PhotoModel& model : state_->planes[frame.plane].bands) {
    const size_t length = frame.main.raw(frame.main.raw(5));
    must(length <= untaken_.size(), Rule::kPacketSize);
    ArithmeticDecoder in(untaken_.last(length));
    untaken_ = untaken_.first(untaken_.size() - length);
    const Band band{top, std::min(top + bandRows(frame.shape), frame.shape.height) - 1, false, model, in};
    for (int y = band.top; y <= band.bottom; ++y) {
      forEachRun(frame.shape, map, y, [&](Mode mode, const Span& span) {
        if (mode == kPhoto) decodePhotoSpan(frame, state_->photos, band, span);
      });
    }
    top = band.bottom + 1;
  }
}

void Decoder::decodeRemainingSpans(Frame& frame, const Map& map, bool inBands) {
  const Band wholePlane{0, frame.shape.height - 1, true, state_->planes[frame.plane].bands.front(), frame.main};
  Misses misses(frame.shape);
  for (int y = 0; y < frame.shape.height; ++y) {
    forEachRun(frame.shape, map, y, [&](Mode mode, const Span& span) {
      if (mode == kDrawing) decodeDrawingSpan(frame, state_->drawings, misses, span);
      if (mode == kPhoto && !inBands) decodePhotoSpan(frame, state_->photos, wholePlane, span);
    });
  }
}

}  // namespace rdv::reference::archive
