#include "tests/reference/generate/generator.h"

#include "tests/reference/generate/chooser.h"
#include "tests/reference/generate/picks.h"
#include "tests/reference/header.h"
#include "tests/reference/paint.h"
#include "tests/reference/segments.h"

namespace rdv::reference {
namespace {

// Lets the decoder read symbols that are made up on the way. Appends the segments, and returns their header.
Header generatePlane(Dice& dice, State& state, bool key, Extreme extreme, std::vector<uint8_t>& segments) {
  Frame frame = beginFrame(state, pickHeader(dice, state, key, extreme));
  Header& header = frame.header;
  const std::vector<Rectangle> plan = pickRectangles(dice, state, extreme);
  header.rectangles = static_cast<int>(plan.size());
  const auto append = [&](const Chooser& chooser) {
    const std::vector<uint8_t> bytes = chooser.bytes();
    segments.insert(segments.end(), bytes.begin(), bytes.end());
    return bytes.size();
  };
  while (frame.rectangles.size() < plan.size()) {
    Chooser chooser(dice, state, frame, plan, extreme);
    readRectangleSegment(chooser, state, frame);
    header.rectangleLengths.push_back(append(chooser));
  }
  for (TileSegment& segment : header.tileSegments) {
    Chooser chooser(dice, state, frame, {}, extreme);
    readTileSegment(chooser, state, segment, frame);
    segment.length = append(chooser);
  }
  if (!dice.struck()) paint(frame, state);
  return header;
}

std::vector<uint8_t> generateData(Dice& dice, Planes& planes, bool key, Extreme extreme) {
  std::vector<Header> headers;
  std::vector<uint8_t> segments;
  for (State& state : planes.states()) {
    const bool first = headers.empty();
    const bool changed = key || planes.states().size() == 1 || (first && extreme != Extreme::kNone) || !dice.oneIn(4);
    headers.push_back(changed ? generatePlane(dice, state, key, first ? extreme : Extreme::kNone, segments)
                              : Header{.changed = false});
  }
  std::vector<uint8_t> data = writeHeaders(headers, dice);
  data.insert(data.end(), segments.begin(), segments.end());
  if (dice.strike(Rule::kPacketSize))
    data.resize(dice.oneIn(2) ? data.size() + 1 : dice.upTo(static_cast<int>(data.size()) - 1));
  return data;
}

PacketKind pickKind(Dice& dice, bool first, Extreme extreme) {
  if (extreme != Extreme::kNone) return PacketKind::kDelta;
  if (first || dice.oneIn(16)) return PacketKind::kKey;
  return dice.oneIn(12) ? PacketKind::kRepeat : PacketKind::kDelta;
}

}  // namespace

std::vector<GeneratedPacket> generate(const Recipe& recipe) {
  Dice dice(recipe.seed);
  Planes planes(recipe.shapes);
  std::vector<GeneratedPacket> packets;
  for (int index = 0; recipe.damage ? !dice.struck() : index < recipe.frames; ++index) {
    if (index == recipe.frames) dice.arm(recipe.damage);
    if (index > recipe.frames + 1000) throw std::invalid_argument("these planes cannot break that rule");
    const Extreme extreme = index % 2 == 0              ? Extreme::kNone
                            : dice.armed(Rule::kTokens) ? Extreme::kFullSegment
                                                        : recipe.extreme;

    GeneratedPacket packet{pickKind(dice, index == 0, extreme)};
    if (packet.kind != PacketKind::kRepeat)
      packet.data = generateData(dice, planes, packet.kind == PacketKind::kKey, extreme);
    if (!dice.struck()) packet.digest = planes.digest();
    if (dice.strike(Rule::kDigest)) packet.digest ^= uint64_t{1} << dice.below(64);
    if (packet.kind != PacketKind::kKey && dice.strike(Rule::kNoKeyFrame)) packets.clear();
    if (!dice.struck()) packet.picture = planes.picture();
    packets.push_back(std::move(packet));
  }
  return packets;
}

}  // namespace rdv::reference
