#include "tests/reference/generate/writer.h"

namespace rdv::reference {
namespace {

class HeaderWriter {
 public:
  explicit HeaderWriter(Random& random) : random_(random) {}

  void write(const Header& header, bool onlyPlane) {
    if (!header.key && !onlyPlane && !flag(header.changed)) return;
    if (header.key) count(2, header.slots);
    if (header.key || flag(header.live.has_value())) {
      bits(4, *header.live);
      if (flag(header.constants != 0 || random_.oneIn(4))) bits(32, header.constants);
    }
    if (!header.key) {
      if (flag(header.keptSlot.has_value())) bits(3, *header.keptSlot);
      writeVectors(header.vectors);
      flag(header.emptiesPalette);
    }
    writeKeys(header.keyRuns);
    writeUpdates(header.updates);
    writeSegments(header);
  }

  std::vector<uint8_t> finish() {
    while (position_ % 8 != 0) flag(random_.oneIn(2));
    return bytes_;
  }

 private:
  void bits(int n, uint64_t value) {
    for (int i = 0; i < n; ++i, ++position_) {
      if (position_ % 8 == 0) bytes_.push_back(0);
      bytes_.back() |= static_cast<uint8_t>((value >> i & 1) << position_ % 8);
    }
  }

  bool flag(bool value) {
    bits(1, value);
    return value;
  }

  void count(int k, uint64_t value) {
    while (flag(value >> k != 0)) value -= uint64_t{1} << k++;
    bits(k, value);
  }

  void writeVectors(const std::vector<MotionVector>& vectors) {
    count(0, vectors.size());
    for (const MotionVector& vector : vectors) {
      count(0, vector.reference - 1);
      for (const int offset : {vector.dx, vector.dy}) {
        if (flag(offset != 0 || random_.oneIn(4))) count(5, fold(offset));
      }
    }
  }

  void writeKeys(const std::vector<std::vector<uint64_t>>& runs) {
    size_t keys = 0;
    for (const std::vector<uint64_t>& run : runs) keys += run.size();
    count(0, keys);
    int q = 32;
    for (const std::vector<uint64_t>& run : runs) {
      count(2, run.size() - 1);
      uint64_t min = 0;
      for (const uint64_t key : run) {
        count(std::max(q / 4 - 1, 0), key - min);
        q += len(key - min) - q / 4;
        min = key + 1;
      }
    }
  }

  void writeUpdates(const std::vector<TableUpdate>& updates) {
    count(0, updates.size());
    int next = 0;
    for (const auto& [context, levels] : updates) {
      count(std::max(len(kContexts / updates.size()) - 3, 0), context - next);
      next = context + 1;
      const int tokens = tokenCount(context);
      if (tokens > 4) bits(len(tokens - 1), levels.size() - 1);
      for (size_t t = 0; t < levels.size(); ++t) {
        if (tokens <= 4 || t == 0) {
          count(3, levels[t]);
        } else {
          count(1, fold(levels[t] - levels[t - 1]));
        }
      }
    }
  }

  void writeSegments(const Header& header) {
    int k = 5;
    const auto writeLength = [&](size_t length) {
      count(k, length);
      k = std::max(len(length) - 1, 4);
    };
    if (flag(header.copies > 0)) count(3, header.copies - 1);
    for (const size_t length : header.copySegmentLengths) writeLength(length);
    count(1, header.tileSegments.size());
    int next = 0;
    for (const TileSegment& segment : header.tileSegments) {
      count(next == 0 ? 6 : 0, segment.first - next);
      count(1, segment.tiles - 1);
      writeLength(segment.length);
      next = segment.first + segment.tiles;
    }
  }

  Random& random_;
  std::vector<uint8_t> bytes_;
  size_t position_ = 0;
};

}  // namespace

std::vector<uint8_t> writeSegment(std::span<const Symbol> symbols, Random& random) {
  std::vector<uint8_t> bytes;  // last byte first
  uint64_t z = random.breakNow(Rule::kRansEnd, 4) ? 1 + random.upTo(1 << 20) : 0;
  const auto shiftOut = [&] {
    bytes.push_back(static_cast<uint8_t>(z >> 8));
    bytes.push_back(static_cast<uint8_t>(z));
    z >>= 16;
  };
  for (size_t i = symbols.size(); i-- > 0;) {
    const Symbol& symbol = symbols[i];
    if (z >= uint64_t{symbol.frequency} << (32 - symbol.bits)) shiftOut();
    z = (z / symbol.frequency << symbol.bits) + z % symbol.frequency + symbol.start;
  }
  // The decoder loads its initial state from up to five bytes, of which the leading ones may be 0.
  const int stateBytes = random.oneIn(4) ? random.between((len(z) + 7) / 8, 5) : (len(z) + 7) / 8;
  for (int i = 0; i < stateBytes / 2; ++i) shiftOut();
  if (stateBytes % 2 == 1) bytes.push_back(static_cast<uint8_t>(z));
  std::ranges::reverse(bytes);
  return bytes;
}

std::vector<uint8_t> writeHeaders(std::span<const Header> headers, Random& random) {
  HeaderWriter writer(random);
  for (const Header& header : headers) writer.write(header, headers.size() == 1);
  return writer.finish();
}

}  // namespace rdv::reference
