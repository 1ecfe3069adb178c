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

void report(PlaneSymbolBuffer& buffer, Damage damage) {
  if (damage != Damage::kNone) buffer.damage = damage;
}

}  // namespace

PlaneSymbolBuffer::PlaneSymbolBuffer(int tiles)
    : maps(tiles), changed(tiles), touched(tiles), covered(tiles), details(allocateHost(tiles * sizeof(TileDetail))) {}

SymbolStep::SymbolStep(const Geometry& geometry, size_t frames, Parser& parser, TaskGroup& group)
    : frames_(frames), parser_(parser), group_(group) {
  for (int p = 0; p < geometry.planes; ++p) {
    for (size_t f = 0; f < frames; ++f) buffers_.emplace_back(geometry.plane[p].tiles());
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
  PlaneSymbolBuffer& buffer = bufferFor(task);
  group_.runUntil([&] { return buffer.tasksLeft == 0; });
  if (buffer.damage != Damage::kNone) throw damageError(buffer.damage);
  return buffer;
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
  copies_.resize(parsed_.copies);
  for (uint32_t index = 0; index < parsed_.tasks.size(); ++index) startPlane(index);
  headersRead_ = true;
}

void SymbolStep::startPlane(uint32_t index) {
  const PlaneTask& task = parsed_.tasks[index];
  const auto segments = segmentsOf(parsed_.copySegments, index);
  PlaneSymbolBuffer& buffer = bufferFor(task);
  buffer.copySegmentsLeft = segments.size();
  buffer.tasksLeft = 1;  // The linking is the first task.
  buffer.copyArea = 0;
  buffer.damage = Damage::kNone;
  const size_t rank = coded_[task.frame];
  if (segments.empty()) group_.post(rank, [this, index] { link(index); });
  for (const SegmentTask& segment : segments) group_.post(rank, [this, &segment] { readCopySegment(segment); });
}

void SymbolStep::readCopySegment(const SegmentTask& segment) {
  const uint32_t index = segment.task;
  const PlaneTask& task = parsed_.tasks[index];
  PlaneSymbolBuffer& buffer = bufferFor(task);
  uint64_t area = 0;
  report(buffer, readCopies(task.rules, parsed_.tables[task.tables], segment, packets_[coded_[task.frame]].data.data(),
                            &copies_[task.firstCopy], area));
  buffer.copyArea += area;
  if (--buffer.copySegmentsLeft == 0) link(index);
}

void SymbolStep::link(uint32_t index) {
  const PlaneTask& task = parsed_.tasks[index];
  PlaneSymbolBuffer& buffer = bufferFor(task);
  if (isTooLarge(task.rules.size, buffer.copyArea)) report(buffer, Damage::kValue);
  if (buffer.damage == Damage::kNone) {
    for (size_t tile = 0; tile < buffer.maps.size(); ++tile) {
      if (std::exchange(buffer.changed[tile], uint8_t{0}) != 0) buffer.maps[tile].kind = TileKind::kUnchanged;
    }
    std::ranges::fill(buffer.touched, 0);
    buffer.links.build(task.rules.size, std::span(copies_).subspan(task.firstCopy, task.copies), buffer.symbols());
    const auto segments = segmentsOf(parsed_.tileSegments, index);
    buffer.tasksLeft += segments.size();
    for (const SegmentTask& segment : segments) {
      group_.post(coded_[task.frame], [this, &segment] { readTileSegment(segment); });
    }
  }
  --buffer.tasksLeft;
}

void SymbolStep::readTileSegment(const SegmentTask& segment) {
  const PlaneTask& task = parsed_.tasks[segment.task];
  PlaneSymbolBuffer& buffer = bufferFor(task);
  ContextRows rows;
  report(buffer, readTiles(task.rules, parsed_.tables[task.tables], &parsed_.colours[task.palette], segment,
                           packets_[coded_[task.frame]].data.data(), buffer.symbols(), rows));
  for (uint32_t tile = segment.first; tile < segment.first + segment.count; ++tile) {
    buffer.changed[tile] = buffer.maps[tile].kind != TileKind::kUnchanged ? 1 : 0;
  }
  --buffer.tasksLeft;
}

}  // namespace rdv::screen
