#pragma once

#include <string>

#include "player/window/captions.h"
#include "player/window/overlay_renderer.h"

namespace rdv::player {

// One drawing of what lies over the picture. It reaches the framebuffer when this ends.
class Overlay {
 public:
  Overlay(OverlayRenderer& ink, Size window) : ink_(ink), window_(window), list_(ink.begin(window)) {}
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay() { ink_.end(); }

  void timeline(Playback& playback, const Panel& panel);
  // Each box goes under the one before, at the left. Its values wrap at the window's edge.
  void box(const Rows& rows);
  // A box of as many rows as fit, which ends with `more` if others follow. Pages count from 1. False if there is no
  // such page.
  bool page(const Rows& rows, int number, const Rows::value_type& more);

 private:
  [[nodiscard]] double margin() const { return 8 * unit(); }
  // With the gap below it, in a box whose names take that width.
  [[nodiscard]] ImVec2 sizeOf(const std::string& value, double names) const;
  [[nodiscard]] float wrapWidth(double names) const;
  void activity(const Rect& bar, const std::vector<float>& levels, double played);
  void fill(double x, double y, double width, double height, ImU32 colour);
  void write(double x, double y, const std::string& text, ImU32 colour);
  [[nodiscard]] double unit() const { return ink_.density(); }

  OverlayRenderer& ink_;
  Size window_;
  ImDrawList& list_;
  double bottom_ = 0;  // of the last box
};

}  // namespace rdv::player
