// Draws the timeline with its buttons, its waveform, the selection, and the tip at the pointer. It asks for the
// waveform and for thumbnails only while they would show.
#pragma once

#include <optional>
#include <string>

#include "player/preview/thumbnailer.h"
#include "player/preview/waveform.h"
#include "player/window/buttons.h"

namespace rdv::player {

class Timeline {
 public:
  // What the background threads have made so far. A difference calls for a redraw.
  using Previews = std::pair<Thumbnailer::Result, uint64_t>;

  // Borrows the first two arguments. The playback must not have started yet.
  Timeline(Playback& playback, const UiState& ui, uint64_t maxMemory, const WakeCallback& wake);

  // Starts or stops the background work. Call it before each `draw`, and without a layout while the timeline is hidden.
  Previews update(const std::optional<TimelineLayout>& layout);
  void draw(Pen& pen, const TimelineLayout& layout);

 private:
  // A place on the timeline that the pointer is over.
  struct Hover {
    Nanoseconds time = 0;
    std::string text;
  };

  void drawActivity(Pen& pen, const Rect& lane, const Extent& extent, double played);
  void drawWaveform(Pen& pen, const Rect& lane, const Extent& extent);
  void drawSelection(Pen& pen, const TimelineLayout& layout, const Extent& extent) const;
  void drawPosition(Pen& pen, const TimelineLayout& layout, const std::vector<Button>& buttons);
  void drawThumbnail(Pen& pen, double x, double bottom);

  Playback& playback_;
  const UiState& ui_;
  Thumbnailer thumbnailer_;
  std::optional<Waveform> waveform_;  // if the recording has sound
  std::optional<Hover> hover_;
  Thumbnailer::Result thumbnail_;
  gl::Object texture_;  // of `thumbnail_`, once it has been drawn
};

}  // namespace rdv::player
