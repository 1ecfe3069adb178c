#include "codec/screen/decode/symbol_step.h"

#include <algorithm>
#include <utility>

#include "codec/screen/decode/copy_links.h"
#include "codec/screen/decode/lane_painter.h"

namespace rdv::screen {
namespace {

std::span<const SegmentTask> segmentsOf(const std::vector<SegmentTask>& all, uint32_t task) {
  // Clang 14, which builds the fuzzers, cannot compile the result of equal_range.
  return {std::ranges::lower_bound(all, task, {}, &SegmentTask::task),
          std::ranges::upper_bound(all, task, {}, &SegmentTask::task)};
}

}  // namespace

SymbolStep::SymbolStep(const Geometry& geometry, const MemoryPlan& memory, bool scalar, Parser& parser,
                       TaskGroup& group)
    : frames_(memory.stepFrames),
      readsAhead_(memory.readsAhead),
      paintsInLanes_(!scalar && findLanePainter() != nullptr),
      parser_(parser),
      laneReader_(scalar ? nullptr : findLaneReader()),
      group_(group) {
  for (int p = 0; p < geometry.planes; ++p) {
    for (size_t f = 0; f < (readsAhead_ ? frames_ : 1); ++f) readings_.emplace_back(geometry.plane[p].tiles());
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

PlaneWork SymbolStep::await(const PlaneTask& task) {
  Reading& reading = readingOf(task);
  if (!readsAhead_) startPlane(static_cast<uint32_t>(&task - parsed_.tasks.data()));
  group_.runUntil([&] { return reading.done.load(); });
  if (reading.damage != Damage::kNone) throw damageError(reading.damage);
  return {&task, &reading.symbols, &reading.plan};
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
  for (uint32_t index = 0; index < parsed_.tasks.size() && readsAhead_; ++index) startPlane(index);
  headersRead_ = true;
}

void SymbolStep::startPlane(uint32_t index) {
  const PlaneTask& task = parsed_.tasks[index];
  const auto segments = segmentsOf(parsed_.copySegments, index);
  Reading& reading = readingOf(task);
  reading.segmentsLeft = segments.size();
  reading.tasksLeft = 1;  // The linking is the first task.
  reading.done = false;
  reading.copies.resize(task.copies);
  reading.copyArea = 0;
  reading.damage = Damage::kNone;
  const size_t rank = coded_[task.frame];
  if (segments.empty()) group_.post(rank, [this, index] { link(index); });
  for (const SegmentTask& segment : segments) group_.post(rank, [this, &segment] { readCopySegment(segment); });
}

void SymbolStep::readCopySegment(const SegmentTask& segment) {
  const uint32_t index = segment.task;
  const PlaneTask& task = parsed_.tasks[index];
  Reading& reading = readingOf(task);
  uint64_t area = 0;
  reading.report(
      readCopies(task.rules, parsed_.tables[task.tables], segment, packetOf(task), reading.copies.data(), area));
  reading.copyArea += area;
  if (--reading.segmentsLeft == 0) link(index);
}

void SymbolStep::link(uint32_t index) {
  const PlaneTask& task = parsed_.tasks[index];
  Reading& reading = readingOf(task);
  if (isTooLarge(task.rules.size, reading.copyArea)) reading.report(Damage::kValue);
  if (reading.damage == Damage::kNone) {
    reading.symbols.clear();
    linkCopies(task.rules.size, reading.copies, reading.symbols);
    const auto segments = segmentsOf(parsed_.tileSegments, index);
    while (reading.readers.size() < segments.size()) reading.readers.emplace_back();
    reading.tasksLeft += segments.size();
    reading.segmentsLeft = segments.size();
    for (const SegmentTask& segment : segments) {
      group_.post(coded_[task.frame], [this, &segment] { readTileSegment(segment); });
    }
  }
  endTask(task);
}

void SymbolStep::readTileSegment(const SegmentTask& segment) {
  const PlaneTask& task = parsed_.tasks[segment.task];
  Reading& reading = readingOf(task);
  const auto segments = segmentsOf(parsed_.tileSegments, segment.task);
  std::optional<TileSegmentReader>& reader = reading.readers[&segment - segments.data()];
  // If the reading is cancelled, this tells `clear` which maps may have been written.
  std::fill_n(&reading.symbols.changed[segment.first], segment.count, 1);
  reader.emplace(task.rules, parsed_.tables[task.tables], &parsed_.colours[task.palette], segment, packetOf(task),
                 reading.symbols.symbols());
  if (!readOn(task, *reader, laneReader_ != nullptr && segments.size() >= kMinLaneTiles)) reader.reset();
  if (--reading.segmentsLeft == 0) resumePaused(task, segments.size());
  endTask(task);
}

bool SymbolStep::readOn(const PlaneTask& task, TileSegmentReader& reader, bool pauses) {
  Reading& reading = readingOf(task);
  PlaneSymbolBuffer& symbols = reading.symbols;
  ContextRows rows;
  while (reader.findWords()) {
    reader.redirectWords(symbols.addWords(reader.tile()).detail);
    if (pauses && suitsLanes(reader, task.rules.size, packetOf(task))) return true;
    reader.readWords(rows);
  }
  reading.report(reader.damage());
  for (int tile = reader.firstTile(); tile < reader.endTile(); ++tile) {
    symbols.changed[tile] = symbols.maps[tile].kind != TileKind::kUnchanged ? 1 : 0;
  }
  return false;
}

// Divides the paused segments among tasks. Each gets enough to keep its lanes full, unless threads would then be idle.
void SymbolStep::resumePaused(const PlaneTask& task, size_t segments) {
  constexpr size_t kSegmentsPerTask = 256;
  constexpr size_t kMinSegmentsPerTask = 32;
  Reading& reading = readingOf(task);
  reading.paused.clear();
  for (size_t i = 0; i < segments; ++i) {
    if (std::optional<TileSegmentReader>& reader = reading.readers[i]) reading.paused.push_back(&*reader);
  }
  const size_t count = reading.paused.size();
  const size_t tasks = std::max((count + kSegmentsPerTask - 1) / kSegmentsPerTask,
                                std::min(count / kMinSegmentsPerTask, group_.threads() / 2));
  reading.tasksLeft += tasks;
  for (size_t i = 0; i < tasks; ++i) {
    const std::span share(reading.paused.data() + count * i / tasks, reading.paused.data() + count * (i + 1) / tasks);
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
  endTask(task);
}

void SymbolStep::endTask(const PlaneTask& task) {
  Reading& reading = readingOf(task);
  if (--reading.tasksLeft != 0) return;
  if (reading.damage == Damage::kNone) reading.plan.make(task.rules.size, reading.symbols, paintsInLanes_);
  reading.done = true;
}

}  // namespace rdv::screen
