#include "tests/reference/decoder.h"

#include "tests/reference/digest.h"
#include "tests/reference/header.h"
#include "tests/reference/paint.h"
#include "tests/reference/segments.h"

namespace rdv::reference {
namespace {

// Takes the plane's segments from the front of `bytes`.
void decodePlane(State& state, const Header& header, std::span<const uint8_t>& bytes) {
  Frame frame = beginFrame(state, header);
  const auto readSegment = [&](size_t length, const auto& read) {
    RansDecoder reader(bytes.first(length), state.tables);
    bytes = bytes.subspan(length);
    read(reader);
    must(reader.finished(), Rule::kRansEnd);
  };
  for (const size_t length : header.copySegmentLengths) {
    readSegment(length, [&](Symbols& in) { readCopySegment(in, state, frame); });
  }
  for (const TileSegment& segment : header.tileSegments) {
    readSegment(segment.length, [&](Symbols& in) { readTileSegment(in, state, segment, frame); });
  }
  paint(frame, state);
}

}  // namespace

Planes::Planes(const std::vector<Shape>& shapes) {
  for (const Shape& shape : shapes) states_.push_back({shape});
}

std::vector<Image> Planes::picture() const {
  std::vector<Image> images;
  images.reserve(states_.size());
  for (const State& state : states_) images.push_back(state.previous);
  return images;
}

uint64_t Planes::digest() const {
  uint64_t sum = 0;
  for (size_t p = 0; p < states_.size(); ++p) sum += planeDigest(p, states_[p].shape, states_[p].previous);
  return sum;
}

const Planes& Decoder::decode(PacketKind kind, std::span<const uint8_t> packet, std::optional<uint64_t> digest) {
  must(started_ || kind == PacketKind::kKey, Rule::kNoKeyFrame);
  started_ = false;
  if (kind != PacketKind::kRepeat) decodePlanes(kind == PacketKind::kKey, packet);
  must(!digest || planes_.digest() == *digest, Rule::kDigest);
  started_ = true;
  return planes_;
}

void Decoder::decodePlanes(bool key, std::span<const uint8_t> packet) {
  const std::span<State> states = planes_.states();
  HeaderReader fields(packet);
  std::vector<Header> headers;
  size_t segmentBytes = 0;
  for (const State& state : states) {
    const Header& header = headers.emplace_back(readHeader(fields, state, key, states.size() == 1));
    for (const size_t length : header.copySegmentLengths) segmentBytes += length;
    for (const TileSegment& segment : header.tileSegments) segmentBytes += segment.length;
  }
  std::span<const uint8_t> segments = packet.subspan(fields.bytesRead());
  must(segments.size() == segmentBytes, Rule::kPacketSize);
  for (size_t p = 0; p < states.size(); ++p) {
    if (headers[p].changed) decodePlane(states[p], headers[p], segments);
  }
}

}  // namespace rdv::reference
