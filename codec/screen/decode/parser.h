#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "codec/screen/format/header.h"
#include "codec/screen/format/syntax_frame.h"

// Reads packet headers on the host, for the CPU and GPU decoders. A step is the few frames whose symbols a decoder
// reads together. The Parser tracks all state that passes from frame to frame, except the pictures and the context
// colour cache. It gives each plane of a step its own view of the tables and the palette, so that the segments can then
// be decoded in parallel.
namespace rdv::screen {

// Describes one changed plane of one frame.
struct PlaneTask {
  FrameRules rules;
  int frame = 0;  // in the step
  int plane = 0;
  bool key = false;
  int keptSlot = -1;
  uint32_t tables = 0;     // an index into ParsedStep::tables
  uint32_t palette = 0;    // where it starts in ParsedStep::colours
  uint32_t firstCopy = 0;  // among all block copies of the step
  uint32_t copies = 0;
};

// Describes one segment, of block copies or of tiles.
struct SegmentTask {
  uint32_t task = 0;   // an index into ParsedStep::tasks
  uint32_t first = 0;  // its first block copy or tile, counted within the plane
  uint32_t count = 0;
  uint32_t bytes = 0;
  uint64_t at = 0;  // its offset in the packet
};

struct ParsedStep {
  std::vector<PlaneTask> tasks;  // by frame, then by plane
  std::vector<SegmentTask> copySegments;
  std::vector<SegmentTask> tileSegments;
  std::vector<Tables> tables;
  std::vector<uint32_t> colours;
  uint32_t copies = 0;
};

// One plane of one frame adds at most this much to `tables` and `colours`. A packet of a few bytes can cause that, so
// the decoders count it against their memory limit.
inline constexpr size_t kMaxListBytes = sizeof(Tables) + kMaxColours * sizeof(uint32_t);

class Parser {
 public:
  struct PlaneState {
    LiveComponents live;
    int slots = 0;
    int maxSlots = 0;  // over all key frames so far, since their memory is never freed
    uint32_t references = 0;
    std::vector<uint32_t> palette;
    Tables tables = startTables();
    // These say where the step holds a copy of the current tables and palette, or are kNoIndex.
    uint32_t tablesAt = kNoIndex;
    uint32_t paletteAt = kNoIndex;
    uint32_t paletteCopied = 0;  // how many colours that copy has
  };

  using State = std::vector<PlaneState>;

  // The decoder needs `fixedBytes`, and a plane for each reference slot.
  Parser(const Geometry& geometry, uint64_t fixedBytes, uint64_t maxMemory);

  void startStep();
  // Adds a packet that is not a repeat. If that fails, it returns the error and leaves the step as it was.
  std::optional<Error> add(int frame, const Packet& packet);
  [[nodiscard]] const ParsedStep& step() const { return step_; }
  // Moves the step to the caller, and reuses the memory of the old one that it gets in return.
  void handOver(ParsedStep& to) { std::swap(step_, to); }

  // These are for checkpoints. A new step must be started after `restore`.
  [[nodiscard]] const State& state() const { return planes_; }
  void restore(const State& state);

 private:
  [[nodiscard]] Error refusal(uint64_t slotBytes) const;
  [[nodiscard]] bool isValid(int plane, bool key) const;
  void apply(int plane, bool key, FrameRules& rules);
  void addTask(int frame, int plane, bool key, uint64_t& at);

  Geometry geometry_;
  uint64_t fixedBytes_;
  uint64_t maxMemory_;
  std::vector<PlaneHeader> headers_;
  State planes_;
  ParsedStep step_;
};

}  // namespace rdv::screen
