#include "codec/screen/decode/parser.h"

#include <algorithm>

#include "codec/screen/format/memory.h"

namespace rdv::screen {

Parser::Parser(const Geometry& geometry, uint64_t fixedBytes, uint64_t maxMemory)
    : geometry_(geometry),
      fixedBytes_(fixedBytes),
      maxMemory_(maxMemory),
      headers_(geometry.planes),
      planes_(geometry.planes) {
  if (fixedBytes > maxMemory) throw refusal(0);
}

// The limit that the error suggests must be enough for the next try, so it counts reference slots that no key frame has
// asked for yet.
Error Parser::refusal(uint64_t slotBytes) const {
  return memoryError(fixedBytes_ + std::max(slotBytes, maxSlotsWritten(geometry_) * geometry_.bytes));
}

void Parser::startStep() {
  step_.tasks.clear();
  step_.copySegments.clear();
  step_.tileSegments.clear();
  step_.tables.clear();
  step_.colours.assign(1, 0);  // Entry 0 is read in place of a bad palette index.
  step_.copies = 0;
  for (PlaneState& plane : planes_) plane.tablesAt = plane.paletteAt = kNoIndex;
}

void Parser::restore(const State& state) {
  for (size_t p = 0; p < planes_.size(); ++p) {
    const int maxSlots = planes_[p].maxSlots;
    planes_[p] = state[p];
    planes_[p].maxSlots = maxSlots;
  }
}

std::optional<Error> Parser::add(int frame, const Packet& packet) {
  const bool key = packet.kind == FrameKind::kKey;
  size_t firstSegment = 0;
  if (const Damage damage = readHeaders(geometry_, packet.data, key, headers_, firstSegment); damage != Damage::kNone) {
    return damageError(damage);
  }
  uint64_t memory = fixedBytes_;
  for (int p = 0; p < geometry_.planes; ++p) {
    if (headers_[p].changed && !isValid(p, key)) return damageError(Damage::kValue);
    if (key)
      memory += uint64_t{geometry_.plane[p].stride} * geometry_.plane[p].height *
                std::max(headers_[p].slots, planes_[p].maxSlots);
  }
  if (memory > maxMemory_) return refusal(memory - fixedBytes_);
  uint64_t at = firstSegment;
  for (int p = 0; p < geometry_.planes; ++p) {
    if (headers_[p].changed) addTask(frame, p, key, at);
  }
  return {};
}

bool Parser::isValid(int plane, bool key) const {
  const PlaneHeader& header = headers_[plane];
  const PlaneState& state = planes_[plane];
  const size_t colours = key || header.emptiesPalette ? 0 : state.palette.size();
  const int bits = Channels::of(geometry_.plane[plane].layout, header.statesLive ? header.live : state.live).bits();
  int tiles = 0;
  for (const TileSegment& segment : header.tileSegments) tiles += segment.tiles;
  return header.keptSlot < (key ? 0 : state.slots) && colours + header.colourKeys.size() <= kMaxColours &&
         std::ranges::all_of(header.colourKeys, [&](uint64_t colour) { return colour >> bits == 0; }) &&
         (!key || tiles == geometry_.plane[plane].tiles());
}

void Parser::apply(int plane, bool key, FrameRules& rules) {
  const PlaneHeader& header = headers_[plane];
  PlaneState& state = planes_[plane];
  if (key) {
    state.slots = header.slots;
    state.maxSlots = std::max(state.maxSlots, header.slots);
    state.references = 1U << kThisFrame;
    state.tables = startTables();
  }
  if (key || header.emptiesPalette) {
    state.palette.clear();
    state.paletteAt = kNoIndex;
  }
  if (key || !header.tables.empty()) state.tablesAt = kNoIndex;
  if (header.statesLive) state.live = header.live;
  rules = {PlaneSize::of(geometry_.plane[plane]),
           Channels::of(geometry_.plane[plane].layout, state.live),
           state.references,
           static_cast<uint32_t>(state.palette.size()),
           static_cast<uint32_t>(header.colourKeys.size()),
           static_cast<int>(header.vectors.size())};
  std::ranges::copy(header.vectors, rules.vectors.begin());
  for (const uint32_t colour : header.colourKeys) state.palette.push_back(colourOfKey(rules.channels, colour));
  for (const TableUpdate& update : header.tables) {
    const ContextPlace place = placeOfContext(update.context);
    buildTable(update.levels, place, &state.tables.ends[place.entry]);
  }
  state.references |= 1U << kPreviousFrame | (header.keptSlot >= 0 ? 1U << (kFirstSlot + header.keptSlot) : 0);
}

void Parser::addTask(int frame, int plane, bool key, uint64_t& at) {
  const PlaneHeader& header = headers_[plane];
  PlaneState& state = planes_[plane];
  const auto index = static_cast<uint32_t>(step_.tasks.size());
  FrameRules rules;
  apply(plane, key, rules);
  if (state.tablesAt == kNoIndex) {
    state.tablesAt = static_cast<uint32_t>(step_.tables.size());
    step_.tables.push_back(state.tables);
  }
  // The step's copy of the palette can grow in place only if it ends the list. Otherwise a new copy starts.
  if (state.paletteAt == kNoIndex ||
      (rules.newColours != 0 && state.paletteAt + state.paletteCopied != step_.colours.size())) {
    state.paletteAt = static_cast<uint32_t>(step_.colours.size());
    state.paletteCopied = 0;
  }
  step_.colours.insert(step_.colours.end(), state.palette.begin() + state.paletteCopied, state.palette.end());
  state.paletteCopied = static_cast<uint32_t>(state.palette.size());
  step_.tasks.push_back({rules, frame, plane, key, header.keptSlot, state.tablesAt,
                         state.palette.empty() ? 0 : state.paletteAt, step_.copies, header.copies});
  step_.copies += header.copies;
  for (uint32_t first = 0; const uint32_t bytes : header.copySegmentBytes) {
    step_.copySegments.push_back(
        {index, first, std::min<uint32_t>(kCopiesPerSegment, header.copies - first), bytes, at});
    first += kCopiesPerSegment;
    at += bytes;
  }
  for (const TileSegment& segment : header.tileSegments) {
    step_.tileSegments.push_back(
        {index, static_cast<uint32_t>(segment.first), static_cast<uint32_t>(segment.tiles), segment.bytes, at});
    at += segment.bytes;
  }
}

}  // namespace rdv::screen
