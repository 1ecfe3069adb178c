#pragma once

#include <atomic>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "codec/screen/decode/rect_links.h"
#include "core/parallel.h"

namespace rdv::screen {

// The symbols of one plane of one frame.
struct PlaneSymbolBuffer {
  explicit PlaneSymbolBuffer(int tiles);

  [[nodiscard]] PlaneSymbols symbols() {
    return {maps.data(), touched.data(), covered.data(), reinterpret_cast<TileDetail*>(details.get())};
  }

  std::vector<TileMap> maps;
  std::vector<uint8_t> changed;  // the kinds again, close together
  std::vector<uint8_t> touched;
  std::vector<TileMask> covered;
  Block details;
  RectLinks links;

  std::atomic<size_t> rectSegmentsLeft = 0;
  std::atomic<size_t> choresLeft = 0;
  std::atomic<uint64_t> rectArea = 0;
  std::atomic<Damage> damage = Damage::kNone;
};

// Reads the symbols of a few frames as background tasks, so that it fills the gaps in the painting of earlier ones.
// A plane's chores follow each other: its rectangles' segments, their links, its tiles' segments.
class SymbolStep {
 public:
  SymbolStep(const Geometry& geometry, size_t frames, Parser& parser, TaskGroup& group);

  // Takes packets from `first` on, as many as fit. No other step may be reading headers.
  void start(std::span<const Packet> packets, size_t first);

  // Returns the index of the first packet that the step leaves.
  size_t awaitHeaders();
  // Why that packet cannot be decoded, if so.
  [[nodiscard]] const std::optional<Error>& refusal() const { return refusal_; }
  [[nodiscard]] std::span<const PlaneTask> tasks() const { return parsed_.tasks; }

  // Throws if the plane is damaged.
  PlaneSymbolBuffer& await(const PlaneTask& task);

 private:
  PlaneSymbolBuffer& sheetOf(const PlaneTask& task) { return sheets_[task.plane * frames_ + task.frame]; }
  void readHeaders();
  void startPlane(uint32_t index);
  void readRectSegment(const SegmentTask& segment);
  void link(uint32_t index);
  void readTileSegment(const SegmentTask& segment);

  size_t frames_;
  Parser& parser_;
  TaskGroup& group_;
  std::deque<PlaneSymbolBuffer> sheets_;
  std::span<const Packet> packets_;
  size_t first_ = 0;
  size_t end_ = 0;
  std::atomic<bool> headersRead_ = false;
  std::optional<Error> refusal_;
  ParsedStep parsed_;
  std::vector<size_t> coded_;  // the index of each frame's packet
  std::vector<Rect> rects_;
};

}  // namespace rdv::screen
