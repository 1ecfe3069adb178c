#include "codec/screen/format/header.h"

#include <algorithm>
#include <functional>

#include "codec/screen/format/bit_fields.h"

namespace rdv::screen {
namespace {

// The syntax of a plane's header, for a BitWriter or a BitReader. When a reader finds damage, all later counts are 0,
// so the lists stay small and the loops end.
template <class Bits>
class HeaderSyntax {
 public:
  using Header = std::conditional_t<Bits::kWrites, const PlaneHeader, PlaneHeader>;

  HeaderSyntax(Bits& io, Header& header, int tiles) : io_(io), header_(header), tiles_(tiles) {}

  // `alone` says that the picture has only this plane, which must then have changed.
  void code(bool key, bool alone) {
    store(header_.changed, key || alone || codeFlag(io_, header_.changed));
    if (!header_.changed) return;
    if (key) store(header_.slots, count(2, header_.slots, kMaxReferenceSlots));
    store(header_.statesLive, key || codeFlag(io_, header_.statesLive));
    if (header_.statesLive) {
      store(header_.live.set, io_.bits(kMaxComponents, header_.live.set));
      store(header_.live.constants,
            codeFlag(io_, header_.live.constants != 0) ? io_.bits(32, header_.live.constants) : 0);
    }
    if (!key) {
      store(header_.keptSlot,
            codeFlag(io_, header_.keptSlot >= 0) ? static_cast<int>(io_.bits(3, header_.keptSlot)) : -1);
      codeVectors();
      store(header_.emptiesPalette, codeFlag(io_, header_.emptiesPalette));
    }
    codeColours();
    codeTables();
    codeSegments();
  }

 private:
  static void store(auto& field, auto value) {
    if constexpr (!Bits::kWrites) field = static_cast<std::remove_reference_t<decltype(field)>>(value);
  }
  static void resize(auto& list, size_t size) {
    if constexpr (!Bits::kWrites) list.resize(size);
  }

  // Codes a count that must not exceed `maxValue`. Returns 0 once the header is known to be damaged.
  int count(int order, auto value, int64_t maxValue) {
    const uint32_t found = codeCount(io_, order, static_cast<uint32_t>(value));
    return io_.require(found <= maxValue) ? static_cast<int>(found) : 0;
  }
  int signedCount(int order, int value, int maxValue) {
    return unfoldSign(count(order, foldSign(value), 2 * maxValue));
  }

  void codeVectors() {
    resize(header_.vectors, count(0, header_.vectors.size(), kMaxVectors));
    for (auto& vector : header_.vectors) {
      store(vector.reference, 1 + count(0, vector.reference - 1, kMaxReferenceSlots));
      store(vector.dx, codeFlag(io_, vector.dx != 0) ? signedCount(5, vector.dx, kMaxSide - 1) : 0);
      store(vector.dy, codeFlag(io_, vector.dy != 0) ? signedCount(5, vector.dy, kMaxSide - 1) : 0);
    }
  }

  // Codes the palette's keys as rising runs, by the gaps between them. The Exp-Golomb order follows a moving average of
  // the width of the gaps.
  void codeColours() {
    auto& keys = header_.colourKeys;
    resize(keys, count(0, keys.size(), kMaxColours));
    int width = 4 * 8;  // that average, in quarter bits
    for (auto run = keys.begin(); run != keys.end() && io_.require(true);) {
      const auto rising = Bits::kWrites ? std::is_sorted_until(run, keys.end(), std::less_equal()) - run : 1;
      const auto end = run + 1 + count(2, rising - 1, keys.end() - run - 1);
      for (uint64_t minKey = 0; run != end; ++run) {
        const uint32_t gap = codeCount(io_, std::max(width / 4 - 1, 0), static_cast<uint32_t>(*run - minKey));
        io_.require((minKey + gap) >> 32 == 0);
        store(*run, minKey + gap);
        minKey += uint64_t{gap} + 1;
        width += bitWidth(gap) - width / 4;
      }
    }
  }

  // Contexts are coded by the gaps between them, with an order that suits the mean gap.
  void codeTables() {
    resize(header_.tables, count(0, header_.tables.size(), kContexts));
    const int order =
        header_.tables.empty() ? 0 : std::max(bitWidth(kContexts / static_cast<int>(header_.tables.size())) - 3, 0);
    int next = 0;
    for (auto& update : header_.tables) {
      store(update.context, next + count(order, update.context - next, kContexts - 1 - next));
      if (!io_.require(true)) return;
      next = update.context + 1;
      codeLevels(placeOfContext(update.context).tokens, update.levels);
    }
  }

  // A table of more than four tokens leaves out its trailing zeros, and codes each level relative to the one before.
  void codeLevels(int tokens, auto& levels) {
    int used = tokens;
    if (tokens > 4) {
      while (used > 0 && levels[used - 1] == 0) --used;
      used = static_cast<int>(io_.bits(bitWidth(tokens - 1), std::max(used - 1, 0))) + 1;
      if (!io_.require(used <= tokens)) return;
    }
    for (int i = 0, level = 0; i < used; ++i) {
      level =
          i == 0 || tokens <= 4 ? count(3, levels[i], kMaxLevel) : level + signedCount(1, levels[i] - level, kMaxLevel);
      if (!io_.require(level >= 0 && level <= kMaxLevel)) return;
      store(levels[i], level);
    }
  }

  // Codes a segment's size, with an order that suits the size before it.
  uint32_t codeLength(uint32_t bytes) {
    bytes = codeCount(io_, lengthOrder_, bytes);
    lengthOrder_ = std::max(bitWidth(bytes) - 1, 4);
    return bytes;
  }

  void codeSegments() {
    store(header_.copies, codeFlag(io_, header_.copies != 0)
                              ? 1 + count(3, header_.copies - 1, int64_t{tiles_} * kMaxCopiesPerTile - 1)
                              : 0);
    resize(header_.copySegmentBytes, divideUp(static_cast<int>(header_.copies), kCopiesPerSegment));
    for (auto& bytes : header_.copySegmentBytes) store(bytes, codeLength(bytes));
    resize(header_.tileSegments, count(1, header_.tileSegments.size(), tiles_));
    int next = 0;
    for (auto& segment : header_.tileSegments) {
      store(segment.first, next + count(next == 0 ? 6 : 0, segment.first - next, tiles_ - 1 - next));
      store(segment.tiles, 1 + count(1, segment.tiles - 1, tiles_ - 1 - segment.first));
      store(segment.bytes, codeLength(segment.bytes));
      next = segment.first + segment.tiles;
    }
  }

  Bits& io_;
  Header& header_;
  int tiles_;
  int lengthOrder_ = 5;
};

}  // namespace

void PlaneHeader::reset() {
  changed = statesLive = emptiesPalette = false;
  keptSlot = -1;
  copies = 0;
  vectors.clear();
  colourKeys.clear();
  tables.clear();
  copySegmentBytes.clear();
  tileSegments.clear();
}

void writeHeaders(std::span<const PlaneHeader* const> planes, bool key, std::vector<uint8_t>& packet) {
  BitWriter writer(packet);
  for (const PlaneHeader* header : planes) HeaderSyntax(writer, *header, 0).code(key, planes.size() == 1);
  writer.finish();
}

Damage readHeaders(const Geometry& geometry, std::span<const uint8_t> packet, bool key, std::span<PlaneHeader> planes,
                   size_t& firstSegment) {
  BitReader reader(packet);
  uint64_t bytes = 0;
  for (int p = 0; p < geometry.planes; ++p) {
    PlaneHeader& header = planes[p];
    header.reset();
    HeaderSyntax(reader, header, geometry.plane[p].tiles()).code(key, geometry.planes == 1);
    if (!reader.require(!header.statesLive || header.live.fits(geometry.plane[p].layout))) return Damage::kValue;
    for (const uint32_t length : header.copySegmentBytes) bytes += length;
    for (const TileSegment& segment : header.tileSegments) bytes += segment.bytes;
  }
  firstSegment = reader.bytesUsed();
  return firstSegment + bytes == packet.size() ? Damage::kNone : Damage::kLength;
}

}  // namespace rdv::screen
