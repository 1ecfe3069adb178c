#include "tests/reference/generate/generator.h"

#include "tests/reference/generate/chooser.h"
#include "tests/reference/generate/picks.h"
#include "tests/reference/header.h"
#include "tests/reference/paint.h"
#include "tests/reference/segments.h"

namespace rdv::reference {
namespace {

// Runs the reference decoder on invented symbols for one plane. Appends its segments, and returns its header.
Header generatePlane(Random& random, State& state, bool key, Extreme extreme, std::vector<uint8_t>& segments) {
  Frame frame = beginFrame(state, pickHeader(random, state, key, extreme));
  Header& header = frame.header;
  const std::vector<BlockCopy> plan = pickBlockCopies(random, state, extreme);
  header.copies = static_cast<int>(plan.size());
  const auto append = [&](const Chooser& chooser) {
    const std::vector<uint8_t> bytes = chooser.bytes();
    segments.insert(segments.end(), bytes.begin(), bytes.end());
    return bytes.size();
  };
  while (frame.copies.size() < plan.size()) {
    Chooser chooser(random, state, frame, plan, extreme);
    readCopySegment(chooser, state, frame);
    header.copySegmentLengths.push_back(append(chooser));
  }
  for (TileSegment& segment : header.tileSegments) {
    Chooser chooser(random, state, frame, {}, extreme);
    readTileSegment(chooser, state, segment, frame);
    segment.length = append(chooser);
  }
  if (!random.broken()) paint(frame, state);
  return header;
}

std::vector<uint8_t> generateData(Random& random, Planes& planes, bool key, Extreme extreme) {
  std::vector<Header> headers;
  std::vector<uint8_t> segments;
  for (State& state : planes.states()) {
    const bool first = headers.empty();
    const bool changed = key || planes.states().size() == 1 || (first && extreme != Extreme::kNone) || !random.oneIn(4);
    headers.push_back(changed ? generatePlane(random, state, key, first ? extreme : Extreme::kNone, segments)
                              : Header{.changed = false});
  }
  std::vector<uint8_t> data = writeHeaders(headers, random);
  data.insert(data.end(), segments.begin(), segments.end());
  if (random.breakNow(Rule::kPacketSize))
    data.resize(random.oneIn(2) ? data.size() + 1 : random.upTo(static_cast<int>(data.size()) - 1));
  return data;
}

PacketKind pickKind(Random& random, bool first, Extreme extreme) {
  if (extreme != Extreme::kNone) return PacketKind::kDelta;
  if (first || random.oneIn(16)) return PacketKind::kKey;
  return random.oneIn(12) ? PacketKind::kRepeat : PacketKind::kDelta;
}

}  // namespace

std::vector<GeneratedPacket> generate(const Recipe& recipe) {
  Random random(recipe.seed);
  Planes planes(recipe.shapes);
  std::vector<GeneratedPacket> packets;
  for (int index = 0; recipe.damage ? !random.broken() : index < recipe.frames; ++index) {
    if (index == recipe.frames) random.arm(recipe.damage);
    if (index > recipe.frames + 1000) throw std::invalid_argument("these planes cannot break that rule");
    const Extreme extreme = index % 2 == 0                ? Extreme::kNone
                            : random.armed(Rule::kTokens) ? Extreme::kFullSegment
                                                          : recipe.extreme;

    GeneratedPacket packet{pickKind(random, index == 0, extreme)};
    if (packet.kind != PacketKind::kRepeat)
      packet.data = generateData(random, planes, packet.kind == PacketKind::kKey, extreme);
    if (!random.broken()) packet.digest = planes.digest();
    if (random.breakNow(Rule::kDigest)) packet.digest ^= uint64_t{1} << random.below(64);
    if (packet.kind != PacketKind::kKey && random.breakNow(Rule::kNoKeyFrame)) packets.clear();
    if (!random.broken()) packet.picture = planes.picture();
    packets.push_back(std::move(packet));
  }
  return packets;
}

}  // namespace rdv::reference
