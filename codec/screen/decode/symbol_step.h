#pragma once

#include <atomic>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "codec/screen/decode/lane_reader.h"
#include "codec/screen/decode/memory_plan.h"
#include "codec/screen/decode/paint_plan.h"
#include "core/runtime/parallel.h"

// Reads the symbols of a few frames for the CPU decoder. The work runs as background tasks, which fill the gaps in the
// painting of earlier frames. One task reads all headers. Then each plane goes through three phases, each started by
// the last task of the one before: its segments of block copies, their links (copy_links.h), and its tile segments.
//
// A tile segment pauses at a tile that suits SIMD lanes (lane_reader.h). A fourth phase takes up all that have paused.
// The task that ends last plans the painting (paint_plan.h).
namespace rdv::screen {

class SymbolStep {
 public:
  SymbolStep(const Geometry& geometry, const MemoryPlan& memory, bool scalar, Parser& parser, TaskGroup& group);

  // Starts on as many packets from `first` on as fit. No other step may be reading headers, since they share the
  // parser.
  void start(std::span<const Packet> packets, size_t first);

  // Waits for the headers, and returns the index of the first packet that the step has not taken.
  size_t awaitHeaders();
  // Returns why that packet cannot be decoded, if that is what ended the step.
  [[nodiscard]] const std::optional<Error>& refusal() const { return refusal_; }
  [[nodiscard]] std::span<const PlaneTask> tasks() const { return parsed_.tasks; }

  // Waits for the symbols of a plane, and throws if they are damaged. Unless the step reads ahead, they last only
  // until the next call for that plane.
  PlaneWork await(const PlaneTask& task);

 private:
  // The symbols of one plane of one frame, and the state of the tasks that are filling them.
  struct Reading {
    explicit Reading(int tiles) : symbols(tiles) {}

    void report(Damage found) {
      if (found != Damage::kNone) damage = found;
    }

    PlaneSymbolBuffer symbols;
    PaintPlan plan;
    std::deque<std::optional<TileSegmentReader>> readers;  // for each tile segment; one that is set has paused
    std::vector<TileSegmentReader*> paused;
    std::vector<BlockCopy> copies;

    std::atomic<size_t> segmentsLeft = 0;  // in the current phase
    std::atomic<size_t> tasksLeft = 0;
    std::atomic<uint64_t> copyArea = 0;
    std::atomic<Damage> damage = Damage::kNone;
    std::atomic<bool> done = false;
  };

  Reading& readingOf(const PlaneTask& task) {
    return readings_[readsAhead_ ? task.plane * frames_ + task.frame : task.plane];
  }
  void readHeaders();
  void startPlane(uint32_t index);
  void readCopySegment(const SegmentTask& segment);
  void link(uint32_t index);
  void readTileSegment(const SegmentTask& segment);
  // Reads on to the end of the segment, or to a tile that suits lanes if `pauses`. Returns whether it has paused.
  bool readOn(const PlaneTask& task, TileSegmentReader& reader, bool pauses);
  void resumePaused(const PlaneTask& task, size_t segments);
  void readTogether(const PlaneTask& task, std::span<TileSegmentReader*> readers);
  void endTask(const PlaneTask& task);
  [[nodiscard]] const uint8_t* packetOf(const PlaneTask& task) const {
    return packets_[coded_[task.frame]].data.data();
  }

  size_t frames_;
  bool readsAhead_;
  bool paintsInLanes_;
  Parser& parser_;
  LaneReader laneReader_;  // It may be null.
  TaskGroup& group_;
  std::deque<Reading> readings_;
  std::span<const Packet> packets_;
  size_t first_ = 0;
  size_t end_ = 0;
  std::atomic<bool> headersRead_ = false;
  std::optional<Error> refusal_;
  ParsedStep parsed_;
  std::vector<size_t> coded_;  // the index of each frame's packet
};

}  // namespace rdv::screen
