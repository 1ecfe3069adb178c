// Lays out what the window draws over the picture: the timeline, and boxes of text for messages, statistics and help.
// OverlayRenderer does the drawing.
#pragma once

#include <string>

#include "player/window/captions.h"
#include "player/window/overlay_renderer.h"

namespace rdv::player {

// Collects the shapes of one frame. The destructor draws them into the framebuffer.
class Overlay {
 public:
  Overlay(OverlayRenderer& renderer, Size window)
      : renderer_(renderer), window_(window), list_(renderer.begin(window)) {}
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay() { renderer_.end(); }

  void addTimeline(Playback& playback, const UiState& ui);
  // Adds a box of text at the left, under the one before. Its values wrap at the window's edge.
  void addBox(const Rows& rows);
  // Splits the rows into pages that fit the window, and adds a box with page `number`, counted from 1. All pages but
  // the last end with the row `more`. Returns false if there is no such page.
  bool addPage(const Rows& rows, int number, const Rows::value_type& more);

 private:
  [[nodiscard]] double margin() const { return 8 * unit(); }
  // Returns the size of a value with the gap below it, in a box whose column of names has that width.
  [[nodiscard]] ImVec2 valueSize(const std::string& value, double nameWidth) const;
  [[nodiscard]] float wrapWidth(double nameWidth) const;
  void addActivityBars(const Rect& bar, const std::vector<float>& levels, double played);
  void fill(double x, double y, double width, double height, ImU32 colour);
  void addText(double x, double y, const std::string& text, ImU32 colour);
  // Returns the pixels in one unit of the layout, in which all fixed lengths are given.
  [[nodiscard]] double unit() const { return renderer_.density(); }

  OverlayRenderer& renderer_;
  Size window_;
  ImDrawList& list_;
  double bottom_ = 0;  // the lower edge of the last box
};

}  // namespace rdv::player
