#include "codec/tiled/rdvideo/units.h"

#include <cstring>

namespace rdv::rdvideo {
namespace {

void addField(uint8_t* fields, int index, int fieldBits, int value) {
  fields[index * fieldBits / 8] |= static_cast<uint8_t>(value << (index * fieldBits % 8));
}

void writeSplitHeader(const UnitRules& rules, const Unit& unit, uint8_t* header) {
  uint32_t rds = 0;
  for (int q = 0; q < kQuadrants; ++q) {
    rds |= uint32_t{unit.rd[q]} << (q * rules.fieldBits);
    storeLittle(header + rules.splitMinimumAt(q), rules.minimumBytes(), unit.minimum[q]);
  }
  storeLittle(header, fieldBytes(kQuadrants, rules.fieldBits), rds);
}

// Returns whether the header's values are valid.
bool readHeader(const UnitRules& rules, int code, const uint8_t* header, Unit& unit) {
  if (code != rules.splitCode()) {
    unit = Unit::unsplit(code, loadLittle(header, rules.headerBytes(code)));
    return unit.minimum[0] >> rules.bits == 0;
  }
  bool valid = true;
  unit.code = static_cast<uint8_t>(code);
  for (int q = 0; q < kQuadrants; ++q) {
    unit.rd[q] = static_cast<uint8_t>(loadField(header, q, rules.fieldBits));
    unit.minimum[q] = static_cast<uint16_t>(loadLittle(header + rules.splitMinimumAt(q), rules.minimumBytes()));
    valid = valid && unit.rd[q] <= rules.bits && unit.minimum[q] >> rules.bits == 0;
  }
  return valid;
}

}  // namespace

std::array<UnitRules, kMaxComponents> unitRules(const PlaneLayout& layout) {
  std::array<UnitRules, kMaxComponents> all{};
  const int fieldBits = planeFieldBits(layout);
  for (int c = 0; c < kMaxComponents; ++c) all[c] = {layout.components[c].bits, fieldBits};
  return all;
}

TileCost componentCosts(const TileShape& shape, const TileUnits& units) {
  TileCost cost{};
  const auto rules = unitRules(shape.layout);
  for (int c = 0; c < shape.layout.count; ++c) {
    int bytes = 0;
    for (int b = 0, blocks = blockCount(shape.tile); b < blocks; ++b) {
      bytes += rules[c].bytes(units[b][c].code, units[b][c].bitPlanes());
    }
    cost[c] = static_cast<uint16_t>(bytes);
  }
  return cost;
}

uint32_t tileBytes(const TileShape& shape, TileCost cost, bool /*delta*/) {
  auto sum = static_cast<uint32_t>(codeSectionBytes(shape));
  for (int c = 0; c < kMaxComponents; ++c) sum += shape.live.has(c) ? cost[c] : 0;
  return sum;
}

uint8_t* writeUnits(const TileShape& shape, const TileUnits& units, uint8_t* out) {
  const auto rules = unitRules(shape.layout);
  const int blocks = blockCount(shape.tile);
  const LiveComponents live = shape.live;
  const int codeBytes = codeSectionBytes(shape);
  std::memset(out, 0, codeBytes);
  uint8_t* header = out + codeBytes;
  for (int b = 0, field = 0; b < blocks; ++b) {
    for (int c = 0; c < kMaxComponents; ++c) {
      if (!live.has(c)) continue;
      const Unit& unit = units[b][c];
      addField(out, field++, rules[c].fieldBits, unit.code);
      if (unit.code == rules[c].splitCode()) {
        writeSplitHeader(rules[c], unit, header);
      } else {
        storeLittle(header, rules[c].headerBytes(unit.code), unit.minimum[0]);
      }
      header += rules[c].headerBytes(unit.code);
    }
  }
  return header;
}

Damage readUnits(const TileShape& shape, CodedBytes data, TileUnits& units, const uint8_t*& bitPlanes) {
  const auto rules = unitRules(shape.layout);
  const int blocks = blockCount(shape.tile);
  const LiveComponents live = shape.live;
  size_t at = codeSectionBytes(shape);
  if (at > data.size()) return Damage::kLength;
  size_t planes = 0;
  for (int b = 0, field = 0; b < blocks; ++b) {
    for (int c = 0; c < kMaxComponents; ++c) {
      if (!live.has(c)) {
        units[b][c] = Unit::unsplit(0, 0);
        continue;
      }
      const int code = loadField(data.data(), field++, rules[c].fieldBits);
      if (code > rules[c].splitCode()) return Damage::kValue;
      const size_t next = at + rules[c].headerBytes(code);
      if (next > data.size()) return Damage::kLength;
      if (!readHeader(rules[c], code, data.data() + at, units[b][c])) return Damage::kValue;
      planes += units[b][c].bitPlanes();
      at = next;
    }
  }
  bitPlanes = data.data() + at;
  return at + planes * kBitPlaneBytes == data.size() ? Damage::kNone : Damage::kLength;
}

size_t writeUnchangedTile(const TileShape& shape, uint8_t* out) {
  const UnchangedDelta unchanged(shape);
  std::memset(out, 0, unchanged.codeBytes);
  uint8_t* headers = out + unchanged.codeBytes;
  std::memcpy(headers, &unchanged.minima, unchanged.blockBytes);
  const int total = unchanged.bytes - unchanged.codeBytes;
  // Every block has the same headers, so each copy doubles what is there.
  for (int filled = unchanged.blockBytes; filled < total; filled *= 2) {
    std::memcpy(headers + filled, headers, std::min(filled, total - filled));
  }
  return unchanged.bytes;
}

}  // namespace rdv::rdvideo
