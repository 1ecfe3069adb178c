#pragma once

#include "codec/screen/format/rans.h"
#include "codec/screen/format/syntax_frame.h"

// The syntax of a segment of block copies, for both writing and reading (see rans.h). Most block copies are glyphs, so
// each is placed relative to the one before it, as on a line of text: by the gap after that one's right edge and by the
// drop of the bottom edge. A motion vector is either a recent one, or is given by the position of its source. The
// numbers of the contexts are those of docs/format/screen-segments.md.
namespace rdv::screen {

inline constexpr int kRecentVectors = 6;
inline constexpr int kSymbolsPerCopy = 14;  // at most
// The writer begins a new line if a copy starts more than kMaxLineOverlap words before the end of the last one, or if
// their bottom edges are more than kMaxLineDrop rows apart.
inline constexpr int kMaxLineOverlap = 24;
inline constexpr int kMaxLineDrop = 12;

template <class Coder>
class CopySyntax {
 public:
  RDV_PORTABLE CopySyntax(Coder& coder, const FrameRules& rules) : coder_(coder), rules_(rules) {}

  // A reader's result is safe to use only while its coder is valid.
  RDV_PORTABLE BlockCopy code(const BlockCopy& given) {
    Region area = codeArea(given);
    const MotionVector vector = codeVector(area, given.vector);
    coder_.require(area.height <= kMaxSide && rules_.size.holds(area, 0, 0) &&
                   rules_.size.holds(area, vector.dx, vector.dy) && rules_.has(vector.reference) &&
                   (vector.reference != kThisFrame || vector.dy < 0 || (vector.dy == 0 && vector.dx < 0)));
    return {static_cast<uint16_t>(area.x), static_cast<uint16_t>(area.y), static_cast<uint16_t>(area.width),
            static_cast<uint16_t>(area.height), vector};
  }

 private:
  RDV_PORTABLE int number(int context, int direct, int value) {
    return static_cast<int>(codeNumber<kCopyFamily>(coder_, context, direct, static_cast<uint32_t>(value)));
  }
  RDV_PORTABLE int difference(int context, int direct, int value) {
    return unfoldSign(codeNumber<kCopyFamily>(coder_, context, direct, foldSign(value)));
  }

  RDV_PORTABLE Region codeArea(const BlockCopy& given) {
    const int gap = given.x - right_;
    const int drop = given.y + given.height - bottom_;
    const bool follows = gap >= -kMaxLineOverlap && absolute(drop) <= kMaxLineDrop;
    const int step = number(0, kNarrow, follows ? 1 + static_cast<int>(foldSign(gap)) : 0);
    Region area{};
    int heightContext = 6;
    if (step == 0) {
      area.x = lineStart_ += difference(1, kWide, given.x - lineStart_);
      bottom_ += difference(2, kWide, drop);
    } else {
      area.x = right_ + unfoldSign(step - 1);
      const int dropped = difference(3, kNarrow, drop);
      bottom_ += dropped;
      heightContext = dropped == 0 ? 7 : dropped > 0 ? 8 : 9;
    }
    area.height = 1 + number(heightContext, kNarrow, given.height - 1);
    area.width = 1 + number(area.height < 8 ? 4 : 5, kNarrow, given.width - 1);
    area.y = bottom_ - area.height;
    right_ = area.x + area.width;
    newLine_ = step == 0;
    return area;
  }

  RDV_PORTABLE MotionVector codeVector(const Region& area, MotionVector vector) {
    const int found = recent_.find(vector);
    const int token = coder_.template token<kSourceFamily>(
        (wasRecent_ ? 1 : 0) + (newLine_ ? 2 : 0),
        found < kRecentVectors ? kReferences + found : static_cast<int>(vector.reference));
    wasRecent_ = token >= kReferences;
    if (wasRecent_) {
      vector = recent_.at(token - kReferences);
    } else {
      const int y = number(token == kThisFrame ? 10 : 11, kWide, area.y + vector.dy);
      const auto x = static_cast<int>(codeBits(coder_, bitWidth(rules_.size.width - 1), area.x + vector.dx));
      coder_.require(y < kMaxSide);
      vector = MotionVector::of(token, x - area.x, y - area.y);
    }
    recent_.use(vector);
    return vector;
  }

  Coder& coder_;
  const FrameRules& rules_;
  RecentList<MotionVector, kRecentVectors> recent_{MotionVector::of(kPreviousFrame, 0, 0)};
  int lineStart_ = 0;
  int right_ = 0;
  int bottom_ = 0;
  bool newLine_ = false;
  bool wasRecent_ = false;
};

}  // namespace rdv::screen
