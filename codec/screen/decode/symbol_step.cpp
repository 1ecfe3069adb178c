#include "codec/screen/decode/symbol_step.h"

#include <algorithm>
#include <utility>

namespace rdv::screen {
namespace {

std::span<const SegmentTask> segmentsOf(const std::vector<SegmentTask>& all, uint32_t task) {
  // Clang 14, which builds the fuzzers, cannot compile the result of equal_range.
  return {std::ranges::lower_bound(all, task, {}, &SegmentTask::task),
          std::ranges::upper_bound(all, task, {}, &SegmentTask::task)};
}

void report(PlaneSymbolBuffer& sheet, Damage damage) {
  if (damage != Damage::kNone) sheet.damage = damage;
}

}  // namespace

PlaneSymbolBuffer::PlaneSymbolBuffer(int tiles)
    : maps(tiles), changed(tiles), touched(tiles), covered(tiles), details(allocateHost(tiles * sizeof(TileDetail))) {}

SymbolStep::SymbolStep(const Geometry& geometry, size_t frames, Parser& parser, TaskGroup& group)
    : frames_(frames), parser_(parser), group_(group) {
  for (int p = 0; p < geometry.planes; ++p) {
    for (size_t f = 0; f < frames; ++f) sheets_.emplace_back(geometry.plane[p].tiles());
  }
}

void SymbolStep::start(std::span<const Packet> packets, size_t first) {
  packets_ = packets;
  first_ = first;
  headersRead_ = false;
  group_.post(first, [this] { readHeaders(); });
}

size_t SymbolStep::awaitHeaders() {
  group_.runUntil([this] { return headersRead_.load(); });
  return end_;
}

PlaneSymbolBuffer& SymbolStep::await(const PlaneTask& task) {
  PlaneSymbolBuffer& sheet = sheetOf(task);
  group_.runUntil([&] { return sheet.choresLeft == 0; });
  if (sheet.damage != Damage::kNone) throw damageError(sheet.damage);
  return sheet;
}

void SymbolStep::readHeaders() {
  parser_.startStep();
  coded_.clear();
  refusal_.reset();
  for (end_ = first_; end_ < packets_.size(); ++end_) {
    if (packets_[end_].kind == FrameKind::kRepeat) continue;
    if (coded_.size() == frames_) break;
    refusal_ = parser_.add(static_cast<int>(coded_.size()), packets_[end_]);
    if (refusal_) break;
    coded_.push_back(end_);
  }
  parser_.handOver(parsed_);
  rects_.resize(parsed_.rects);
  for (uint32_t index = 0; index < parsed_.tasks.size(); ++index) startPlane(index);
  headersRead_ = true;
}

void SymbolStep::startPlane(uint32_t index) {
  const PlaneTask& task = parsed_.tasks[index];
  const auto segments = segmentsOf(parsed_.rectSegments, index);
  PlaneSymbolBuffer& sheet = sheetOf(task);
  sheet.rectSegmentsLeft = segments.size();
  sheet.choresLeft = 1;  // the linking
  sheet.rectArea = 0;
  sheet.damage = Damage::kNone;
  const size_t rank = coded_[task.frame];
  if (segments.empty()) group_.post(rank, [this, index] { link(index); });
  for (const SegmentTask& segment : segments) group_.post(rank, [this, &segment] { readRectSegment(segment); });
}

void SymbolStep::readRectSegment(const SegmentTask& segment) {
  const uint32_t index = segment.task;
  const PlaneTask& task = parsed_.tasks[index];
  PlaneSymbolBuffer& sheet = sheetOf(task);
  uint64_t area = 0;
  report(sheet, readRects(task.rules, parsed_.tables[task.tables], segment, packets_[coded_[task.frame]].data.data(),
                          &rects_[task.firstRect], area));
  sheet.rectArea += area;
  if (--sheet.rectSegmentsLeft == 0) link(index);
}

void SymbolStep::link(uint32_t index) {
  const PlaneTask& task = parsed_.tasks[index];
  PlaneSymbolBuffer& sheet = sheetOf(task);
  if (isTooLarge(task.rules.size, sheet.rectArea)) report(sheet, Damage::kValue);
  if (sheet.damage == Damage::kNone) {
    for (size_t tile = 0; tile < sheet.maps.size(); ++tile) {
      if (std::exchange(sheet.changed[tile], uint8_t{0}) != 0) sheet.maps[tile].kind = TileKind::kUnchanged;
    }
    std::ranges::fill(sheet.touched, 0);
    sheet.links.build(task.rules.size, std::span(rects_).subspan(task.firstRect, task.rects), sheet.symbols());
    const auto segments = segmentsOf(parsed_.tileSegments, index);
    sheet.choresLeft += segments.size();
    for (const SegmentTask& segment : segments) {
      group_.post(coded_[task.frame], [this, &segment] { readTileSegment(segment); });
    }
  }
  --sheet.choresLeft;
}

void SymbolStep::readTileSegment(const SegmentTask& segment) {
  const PlaneTask& task = parsed_.tasks[segment.task];
  PlaneSymbolBuffer& sheet = sheetOf(task);
  ContextRows rows;
  report(sheet, readTiles(task.rules, parsed_.tables[task.tables], &parsed_.colours[task.palette], segment,
                          packets_[coded_[task.frame]].data.data(), sheet.symbols(), rows));
  for (uint32_t tile = segment.first; tile < segment.first + segment.count; ++tile) {
    sheet.changed[tile] = sheet.maps[tile].kind != TileKind::kUnchanged ? 1 : 0;
  }
  --sheet.choresLeft;
}

}  // namespace rdv::screen
