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
    : maps(tiles),
      changed(tiles),
      touched(tiles),
      covered(tiles),
      details(allocateHost(tiles * sizeof(TileDetail))),
      readers(tiles) {}

SymbolStep::SymbolStep(const Geometry& geometry, size_t frames, Parser& parser, LaneReader laneReader, TaskGroup& group)
    : frames_(frames), parser_(parser), laneReader_(laneReader), group_(group) {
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
  buffer.segmentsLeft = segments.size();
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
  report(buffer,
         readCopies(task.rules, parsed_.tables[task.tables], segment, packetOf(task), &copies_[task.firstCopy], area));
  buffer.copyArea += area;
  if (--buffer.segmentsLeft == 0) link(index);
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
    buffer.segmentsLeft = segments.size();
    for (const SegmentTask& segment : segments) {
      group_.post(coded_[task.frame], [this, &segment] { readTileSegment(segment); });
    }
  }
  --buffer.tasksLeft;
}

void SymbolStep::readTileSegment(const SegmentTask& segment) {
  const PlaneTask& task = parsed_.tasks[segment.task];
  PlaneSymbolBuffer& buffer = bufferFor(task);
  const auto segments = segmentsOf(parsed_.tileSegments, segment.task);
  std::optional<TileSegmentReader>& reader = buffer.readers[&segment - segments.data()];
  reader.emplace(task.rules, parsed_.tables[task.tables], &parsed_.colours[task.palette], segment, packetOf(task),
                 buffer.symbols());
  if (!readOn(task, *reader, laneReader_ != nullptr && segments.size() >= kMinLaneTiles)) reader.reset();
  if (--buffer.segmentsLeft == 0) resumePaused(task, segments.size());
  --buffer.tasksLeft;
}

bool SymbolStep::readOn(const PlaneTask& task, TileSegmentReader& reader, bool pauses) {
  ContextRows rows;
  while (reader.findWords()) {
    if (pauses && suitsLanes(reader, task.rules.size, packetOf(task))) return true;
    reader.readWords(rows);
  }
  PlaneSymbolBuffer& buffer = bufferFor(task);
  report(buffer, reader.damage());
  for (int tile = reader.firstTile(); tile < reader.endTile(); ++tile) {
    buffer.changed[tile] = buffer.maps[tile].kind != TileKind::kUnchanged ? 1 : 0;
  }
  return false;
}

// Divides the paused segments among tasks. Each gets enough to keep its lanes full, unless threads would then be idle.
void SymbolStep::resumePaused(const PlaneTask& task, size_t segments) {
  constexpr size_t kSegmentsPerTask = 256;
  constexpr size_t kMinSegmentsPerTask = 32;
  PlaneSymbolBuffer& buffer = bufferFor(task);
  buffer.paused.clear();
  for (std::optional<TileSegmentReader>& reader : std::span(buffer.readers).first(segments)) {
    if (reader) buffer.paused.push_back(&*reader);
  }
  const size_t count = buffer.paused.size();
  const size_t tasks = std::max((count + kSegmentsPerTask - 1) / kSegmentsPerTask,
                                std::min(count / kMinSegmentsPerTask, group_.threads() / 2));
  buffer.tasksLeft += tasks;
  for (size_t i = 0; i < tasks; ++i) {
    const std::span share(buffer.paused.data() + count * i / tasks, buffer.paused.data() + count * (i + 1) / tasks);
    group_.post(coded_[task.frame], [this, &task, share] { readTogether(task, share); });
  }
}

void SymbolStep::readTogether(const PlaneTask& task, std::span<TileSegmentReader*> readers) {
  while (readers.size() >= kMinLaneTiles) {
    std::ranges::sort(readers, std::greater(), [](TileSegmentReader* reader) { return reader->map().flaggedCells(); });
    laneReader_(readers, task.rules, parsed_.tables[task.tables], packetOf(task));
    const auto hasEnded = [&](TileSegmentReader* reader) { return !readOn(task, *reader, true); };
    readers = {readers.begin(), std::remove_if(readers.begin(), readers.end(), hasEnded)};
  }
  for (TileSegmentReader* reader : readers) {
    ContextRows rows;
    reader->readWords(rows);
    readOn(task, *reader, false);
  }
  --bufferFor(task).tasksLeft;
}

}  // namespace rdv::screen
