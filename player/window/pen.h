// The shapes, text and colours of which the overlays are made.
#pragma once

#include <string>

#include "player/window/overlay_renderer.h"

namespace rdv::player {

inline constexpr ImU32 kBackground = IM_COL32(16, 18, 22, 225);
inline constexpr ImU32 kShade = IM_COL32(255, 255, 255, 28);
inline constexpr ImU32 kText = IM_COL32(240, 240, 240, 255);
inline constexpr ImU32 kFaint = IM_COL32(160, 166, 176, 255);
inline constexpr ImU32 kPlayed = IM_COL32(86, 168, 255, 255);
inline constexpr ImU32 kBookmark = IM_COL32(255, 200, 40, 255);
inline constexpr ImU32 kAlert = IM_COL32(255, 72, 72, 255);
inline constexpr ImU32 kSelection = IM_COL32(255, 130, 230, 255);

// Collects the shapes of one frame. The destructor draws them into the framebuffer.
class Pen {
 public:
  static constexpr int kFontUnits = 13;

  Pen(OverlayRenderer& renderer, Size window, int density)
      : renderer_(renderer), window_(window), density_(density), list_(renderer.begin(window)) {}
  Pen(const Pen&) = delete;
  Pen& operator=(const Pen&) = delete;
  ~Pen() { renderer_.end(); }

  [[nodiscard]] Size window() const { return window_; }
  // Returns the pixels in one unit of the layout, in which all fixed lengths are given.
  [[nodiscard]] int unit() const { return density_; }

  void fill(double x, double y, double width, double height, ImU32 colour);
  void fill(const Rect& rect, ImU32 colour) { fill(rect.x, rect.y, rect.width, rect.height, colour); }
  // The line lies outside the rectangle.
  void outline(const Rect& rect, int thickness, ImU32 colour);
  void line(Point from, Point to, double thickness, ImU32 colour);
  // The corners go clockwise.
  void triangle(Point a, Point b, Point c, ImU32 colour);
  // The colour multiplies those of the texture.
  void image(const gl::Object& texture, const Rect& rect, ImU32 colour);
  void ring(Point centre, double radius, double thickness, ImU32 colour);
  // Both prepare a text for `put`. The second keeps it within a width in pixels.
  const TextImage& text(const std::string& words);
  const TextImage& text(const std::string& words, double maxWidth, TextStyle::Overflow overflow,
                        int fontUnits = kFontUnits);
  // The place is that of the text's top left corner.
  void put(const TextImage& image, double x, double y, ImU32 colour);

 private:
  OverlayRenderer& renderer_;
  Size window_;
  int density_;
  ImDrawList& list_;
};

}  // namespace rdv::player
