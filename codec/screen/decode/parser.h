#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "codec/screen/format/header.h"
#include "codec/screen/format/syntax_frame.h"

// Reads the headers of a step's packets on the host, for the decoders of both devices. It keeps all that passes from
// frame to frame but the pictures and the followers, so that afterwards every segment can be decoded alone.
namespace rdv::screen {

// One changed plane of one frame.
struct PlaneTask {
  FrameRules rules;
  int frame = 0;  // in the step
  int plane = 0;
  bool key = false;
  int keptSlot = -1;
  uint32_t tables = 0;     // an index into ParsedStep::tables
  uint32_t palette = 0;    // where it starts in ParsedStep::colours
  uint32_t firstRect = 0;  // among the step's
  uint32_t rects = 0;
};

struct SegmentTask {
  uint32_t task = 0;
  uint32_t first = 0;  // rectangle or tile, in its plane
  uint32_t count = 0;
  uint32_t bytes = 0;
  uint64_t at = 0;  // in its packet
};

struct ParsedStep {
  std::vector<PlaneTask> tasks;  // by frame, then by plane
  std::vector<SegmentTask> rectSegments;
  std::vector<SegmentTask> tileSegments;
  std::vector<Tables> tables;
  std::vector<uint32_t> colours;
  uint32_t rects = 0;
};

// The most that one plane of one frame adds to those two lists, which few bytes of a packet can ask for.
inline constexpr size_t kMaxListBytes = sizeof(Tables) + kMaxColours * sizeof(uint32_t);

class Parser {
 public:
  // A decoder needs `fixedBytes` and a plane for each slot. Given more memory, it would take up to `mostFixedBytes`.
  Parser(const Geometry& geometry, uint64_t fixedBytes, uint64_t maxMemory, uint64_t mostFixedBytes = 0);

  void startStep();
  // Adds a packet that is no repeat. If it returns why it cannot, nothing of the packet is in the step.
  std::optional<Error> add(int frame, const Packet& packet);
  [[nodiscard]] const ParsedStep& step() const { return step_; }
  // Gives the step away, and takes the memory of an old one in return.
  void handOver(ParsedStep& to) { std::swap(step_, to); }

 private:
  struct PlaneState {
    LiveComponents live;
    int slots = 0;
    int mostSlots = 0;  // of any key frame, since their memory is kept
    uint32_t references = 0;
    std::vector<uint32_t> palette;
    Tables tables = startTables();
    // Their copies in the step, or kNoIndex.
    uint32_t tablesAt = kNoIndex;
    uint32_t paletteAt = kNoIndex;
    uint32_t paletteCopied = 0;
  };

  [[nodiscard]] Error refusal(uint64_t slotBytes) const;
  [[nodiscard]] bool isValid(int plane, bool key) const;
  void apply(int plane, bool key, FrameRules& rules);
  void addTask(int frame, int plane, bool key, uint64_t& at);

  Geometry geometry_;
  uint64_t fixedBytes_;
  uint64_t mostFixedBytes_;
  uint64_t maxMemory_;
  std::vector<PlaneHeader> headers_;
  std::vector<PlaneState> planes_;
  ParsedStep step_;
};

}  // namespace rdv::screen
