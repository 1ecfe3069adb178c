#include "tests/reference/header.h"

namespace rdv::reference {
namespace {

void readLive(HeaderReader& in, const Shape& shape, Header& header) {
  const uint32_t live = in.bits(4);
  must(live >> shape.components.size() == 0, Rule::kLiveSet);
  header.live = live;
  header.constants = in.flag() ? in.bits(32) : 0;
  must(len(header.constants) <= 8 * shape.wordBytes, Rule::kConstants);
  for (size_t c = 0; c < shape.components.size(); ++c) {
    must((live >> c & 1) == 0 || shape.components[c].of(header.constants) == 0, Rule::kConstants);
  }
}

std::vector<MotionVector> readVectors(HeaderReader& in) {
  std::vector<MotionVector> vectors(in.count(0, 64));
  for (MotionVector& vector : vectors) {
    vector.reference = 1 + in.count(0, 8);
    vector.dx = in.flag() ? in.signedCount(5, 16383) : 0;
    vector.dy = in.flag() ? in.signedCount(5, 16383) : 0;
  }
  return vectors;
}

std::vector<std::vector<uint64_t>> readKeys(HeaderReader& in, int keyBits, size_t oldColours) {
  int remaining = in.count(0, kMaxColours);
  must(oldColours + remaining <= kMaxColours, Rule::kPaletteSize);
  std::vector<std::vector<uint64_t>> runs;
  int q = 32;
  while (remaining > 0) {
    const int keys = 1 + in.count(2, remaining - 1);
    remaining -= keys;
    uint64_t min = 0;
    for (uint64_t& key : runs.emplace_back(keys)) {
      const uint32_t gap = in.count(std::max(q / 4 - 1, 0));
      key = min + gap;
      must(len(key) <= keyBits, Rule::kPaletteKey);
      min = key + 1;
      q = q + len(gap) - q / 4;
    }
  }
  return runs;
}

std::vector<int> readLevels(HeaderReader& in, int tokens) {
  std::vector<int> levels;
  if (tokens <= 4) {
    while (std::ssize(levels) < tokens) levels.push_back(in.count(3, 31));
    return levels;
  }
  const int used = 1 + static_cast<int>(in.bits(len(tokens - 1)));
  must(used <= tokens, Rule::kLevels);
  levels.push_back(in.count(3, 31));
  while (std::ssize(levels) < used) {
    const int level = levels.back() + in.signedCount(1, 31);
    must(level >= 0 && level <= 31, Rule::kLevels);
    levels.push_back(level);
  }
  return levels;
}

std::vector<TableUpdate> readUpdates(HeaderReader& in) {
  std::vector<TableUpdate> updates(in.count(0, kContexts));
  int next = 0;
  for (TableUpdate& update : updates) {
    const int k = std::max(len(kContexts / updates.size()) - 3, 0);
    update.context = next + in.count(k, kContexts - 1 - next);
    next = update.context + 1;
    update.levels = readLevels(in, tokenCount(update.context));
  }
  return updates;
}

void readSegments(HeaderReader& in, int tiles, Header& header) {
  int k = 5;
  const auto readLength = [&] {
    const uint32_t length = in.count(k);
    k = std::max(len(length) - 1, 4);
    return length;
  };
  header.copies = in.flag() ? 1 + in.count(3, kCopiesPerTile * tiles - 1, Rule::kCopyCount) : 0;
  for (int done = 0; done < header.copies; done += kCopiesPerSegment) {
    header.copySegmentLengths.push_back(readLength());
  }

  header.tileSegments.resize(in.count(1, tiles));
  int next = 0;
  int leftOut = tiles;
  for (TileSegment& segment : header.tileSegments) {
    segment.first = next + in.count(next == 0 ? 6 : 0, tiles - 1 - next);
    segment.tiles = 1 + in.count(1, tiles - 1 - segment.first);
    segment.length = readLength();
    next = segment.first + segment.tiles;
    leftOut -= segment.tiles;
  }
  must(!header.key || leftOut == 0, Rule::kKeyFrameGap);
}

}  // namespace

uint32_t HeaderReader::bits(int n) {
  uint32_t value = 0;
  for (int i = 0; i < n; ++i, ++position_) {
    must(position_ / 8 < packet_.size(), Rule::kPacketSize);
    value |= (uint32_t{packet_[position_ / 8]} >> position_ % 8 & 1) << i;
  }
  return value;
}

uint32_t HeaderReader::count(int k) {
  uint64_t first = 0;
  while (flag()) {
    first += uint64_t{1} << k;
    must(++k <= 32, Rule::kCount);
  }
  const uint64_t value = first + bits(k);
  must(len(value) <= 32, Rule::kCount);
  return static_cast<uint32_t>(value);
}

int HeaderReader::count(int k, int max, Rule rule) {
  const int64_t value = count(k);
  must(value <= max, rule);
  return static_cast<int>(value);
}

Header readHeader(HeaderReader& in, const State& state, bool key, bool onlyPlane) {
  Header header{.key = key, .changed = key || onlyPlane || in.flag()};
  if (!header.changed) return header;
  if (key) header.slots = in.count(2, 8);
  if (key || in.flag()) readLive(in, state.shape, header);
  if (!key) {
    if (in.flag()) {
      header.keptSlot = static_cast<int>(in.bits(3));
      must(*header.keptSlot < std::ssize(state.slots), Rule::kKeptSlot);
    }
    header.vectors = readVectors(in);
    header.emptiesPalette = in.flag();
  }
  const Channels channels = header.live ? Channels(state.shape, *header.live, header.constants) : state.channels;
  header.keyRuns = readKeys(in, channels.keyBits(), key || header.emptiesPalette ? 0 : state.palette.size());
  header.updates = readUpdates(in);
  readSegments(in, state.shape.tiles(), header);
  return header;
}

Frame beginFrame(State& state, const Header& header) {
  if (header.key) {
    state.previous = {};
    state.slots.assign(header.slots, {});
    state.tables = startTables();
    state.colourCache.assign(1 << 18, 0);
  }
  if (header.live) state.channels = Channels(state.shape, *header.live, header.constants);
  if (header.key || header.emptiesPalette) state.palette.clear();

  Frame frame{.header = header, .oldColours = static_cast<int>(state.palette.size())};
  for (const std::vector<uint64_t>& run : header.keyRuns) {
    for (const uint64_t key : run) state.palette.push_back(state.channels.colourFromKey(key));
  }
  frame.newColours = static_cast<int>(state.palette.size()) - frame.oldColours;
  for (const TableUpdate& update : header.updates)
    state.tables[update.context] = makeTable(update.context, update.levels);

  frame.owners = {state.shape.width, state.shape.height, -1};
  for (int number = 0; number < state.shape.tiles(); ++number) frame.tiles.push_back({state.shape.tile(number)});
  return frame;
}

}  // namespace rdv::reference
