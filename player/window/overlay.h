// Lays out the boxes of text for messages, statistics and help. A Pen does the drawing.
#pragma once

#include <string>

#include "player/window/captions.h"
#include "player/window/pen.h"

namespace rdv::player {

// It lasts for one frame.
class Overlay {
 public:
  explicit Overlay(Pen& pen) : pen_(pen) {}

  // Adds a box of text at the left, under the one before. Its values wrap at the window's edge.
  void addBox(const Rows& rows);
  // Splits the rows into pages that fit the window, and adds a box with page `number`, counted from 1. All pages but
  // the last end with the row `more`. Returns false if there is no such page.
  bool addPage(const Rows& rows, int number, const Rows::value_type& more);

 private:
  [[nodiscard]] double unit() const { return pen_.unit(); }
  [[nodiscard]] double margin() const { return 8 * unit(); }
  double nameColumnWidth(const Rows& rows);
  // Returns the text of a value, in a box whose column of names has that width.
  const TextImage& valueText(const std::string& value, double nameWidth);

  Pen& pen_;
  double bottom_ = 0;  // the lower edge of the last box
};

}  // namespace rdv::player
