#pragma once

#include "codec/screen/encode/anchors.h"
#include "codec/screen/format/syntax_rects.h"

// Covers the wrong words of one region with exact rectangles. It reads no decision of another region.
namespace rdv::screen {

template <class Team>
class RectSearch {
 public:
  RDV_PORTABLE RectSearch(const Team& team, const Batch& batch, const FramePlan& frame, int region)
      : team_(team), batch_(batch), frame_(frame), open_{frame.masks, batch.size.tilesX} {
    const int width = batch.tuning.regionTiles * kTileSide;
    const int height = batch.tuning.regionStrips * kTileSide;
    left_ = region % batch.bands() * width;
    right_ = min(left_ + width, batch.size.width);
    top_ = region / batch.bands() * height;
    bottom_ = top_ + height;
  }

  RDV_PORTABLE RectList run() {
    if (!hasMixedTiles()) return {};
    top_ = cutNear(top_);
    bottom_ = cutNear(bottom_);
    room_ = kMaxRectCover * (right_ - left_) * (bottom_ - top_);
    most_ = min(kMaxRegionRects, kMaxRectsPerTile * (right_ - left_) * (bottom_ - top_) / kTileWords);
    const int tiles = divideUp(right_ - left_, kTileSide);
    for (int y = top_; y < bottom_; ++y) {
      const TileMasks* masks = &frame_.masks[batch_.size.tileAt(left_, y)];
      const auto seedsOf = [&](int i) { return masks[i].seeds[y % kTileSide] & ~masks[i].covered[y % kTileSide]; };
      for (uint64_t busy = team_.mask(tiles, [&](int i) { return seedsOf(i) != 0; }); busy != 0; busy &= busy - 1) {
        const int i = lowestBit(busy);
        for (uint64_t seeds = seedsOf(i); seeds != 0 && count_ < most_; seeds &= (seeds - 1) & seedsOf(i)) {
          searchAt(left_ + i * kTileSide + lowestBit(seeds), y);
        }
      }
    }
    return count_ == 0 ? RectList{} : chain();
  }

 private:
  static constexpr int kCutRows = 24;
  static constexpr int kReachLeft = 128;
  static constexpr int kReachRight = 256;
  static constexpr int kRecentPrice = 12;
  static constexpr int kNewPrice = 16;
  // After so many anchors in a row without a match, as in a photo, only a few are tried, with one window.
  static constexpr int kMaxMisses = 48;

  [[nodiscard]] RDV_PORTABLE bool hasMixedTiles() const {
    const int tiles = divideUp(right_ - left_, kTileSide);
    const int strips = min(batch_.tuning.regionStrips + 1, batch_.strips() - top_ / kTileSide);
    return team_.sum(tiles * strips, [&](int i) {
      const TileMap& map = frame_.maps[batch_.size.tileAt(left_ + i % tiles * kTileSide, top_ + i / tiles * kTileSide)];
      return map.kind == TileKind::kMixed ? 1U : 0U;
    }) != 0;
  }

  // The row near `y` whose upper edge cuts the fewest wrong words apart, as between two lines of text.
  [[nodiscard]] RDV_PORTABLE int cutNear(int y) const {
    if (y == 0 || y >= batch_.size.height) return min(y, batch_.size.height);
    const uint64_t best = team_.most(min(kCutRows, batch_.size.height - y), [&](int i) {
      int cut = 0;
      for (int x = left_; x < right_; x += kTileSide) {
        cut += countBits(frame_.masks[batch_.size.tileAt(x, y + i)].wrong[(y + i) % kTileSide] &
                         frame_.masks[batch_.size.tileAt(x, y + i - 1)].wrong[(y + i - 1) % kTileSide]);
      }
      return ~(static_cast<uint64_t>(cut) << 8 | static_cast<uint64_t>(i));
    });
    return y + static_cast<int>(~best & 0xFF);
  }

  RDV_PORTABLE void tryVector(int x, int y, Vector vector, int price) {
    const Reference& source = frame_.references[vector.reference];
    const Growth growth =
        team_.grow({open_, frame_.self().at(x, y), source.at(x + vector.dx, y + vector.dy), frame_.self().stride,
                    source.stride, x, y, max(max(left_, x - kReachLeft), -vector.dx),
                    min(min(right_, x + kReachRight), batch_.size.width - vector.dx),
                    min(min(bottom_, batch_.size.height - vector.dy) - y, kMaxRectHeight)});
    if (growth.gain - price <= best_.gain) return;
    best_ = growth;
    best_.gain -= price;
    bestVector_ = vector;
  }

  RDV_PORTABLE void tryFound(int x, int y, int count, int price) {
    auto& search = team_.near->search;
    uint64_t usable = team_.mask(count, [&](int i) { return search.found[i].reference != kReferences; });
    for (; usable != 0 && best_.gain <= batch_.tuning.enoughGain; usable &= usable - 1) {
      const Vector vector = search.found[lowestBit(usable)];
      if (team_.mask(tried_, [&](int i) { return search.tried[i] == vector; }) != 0) continue;
      if (tried_ < kMaxCandidates) {
        team_.once([&] { search.tried[tried_] = vector; });
        ++tried_;
      }
      tryVector(x, y, vector, price);
    }
  }

  RDV_PORTABLE void searchAt(int x, int y) {
    ++misses_;
    if (misses_ > kMaxMisses && misses_ % 16 != 0) return;
    auto& found = team_.near->search.found;
    const uint32_t* word = frame_.self().at(x, y);
    best_ = {};
    tried_ = 0;
    team_.forEach(kRecentVectors, [&](int i) {
      found[i] = recent_.at(i);
      const Vector& vector = found[i];
      if (vector.reference == kReferences || !batch_.size.holds({x, y, 1, 1}, vector.dx, vector.dy) ||
          *frame_.references[vector.reference].at(x + vector.dx, y + vector.dy) != *word) {
        found[i].reference = kReferences;
      }
    });
    tryFound(x, y, kRecentVectors, kRecentPrice);
    const int ways = batch_.tuning.ways;
    const int candidates = ways * bitWidth(frame_.rules.references);
    for (int window = kWindows - 1; window >= batch_.tuning.firstWindow; --window) {
      if (!fitsWindows(batch_.size, x, y) || best_.gain > batch_.tuning.enoughGain) break;
      if (misses_ > kMaxMisses && window != 1) continue;
      const uint32_t hash = hashWindow<Team>(window, word, frame_.self().stride);
      team_.forEach(candidates, [&](int i) {
        found[i] = frame_.rules.has(i / ways) ? lookUp(batch_, frame_, i / ways, i % ways, hash, x, y)
                                              : Vector::of(kReferences, 0, 0);
      });
      tryFound(x, y, candidates, kNewPrice);
    }
    if (best_.gain > 0) accept(y);
  }

  // Trims the best rectangle to the words that it saves.
  RDV_PORTABLE void accept(int y) {
    const auto edge = [&](bool leftmost) {
      return static_cast<int>(team_.most(best_.height, [&](int row) {
        int furthest = 0;
        open_.forRow(y + row, best_.left, best_.right, [&](const TileMasks& tile, int at, int x, uint64_t bits) {
          bits &= tile.wrong[at] & ~tile.covered[at];
          if (bits != 0) furthest = max(furthest, leftmost ? kMaxSide - x - lowestBit(bits) : x + highestBit(bits) + 1);
        });
        return static_cast<uint64_t>(furthest);
      }));
    };
    const int left = kMaxSide - edge(true);
    const int right = edge(false);
    if ((right - left) * best_.height > room_) return;
    room_ -= (right - left) * best_.height;
    team_.forEach(best_.height, [&](int row) {
      open_.forRow(y + row, left, right, [&](const TileMasks&, int at, int x, uint64_t bits) {
        frame_.masks[batch_.size.tileAt(x, y + row)].covered[at] |= bits;
      });
    });
    team_.once([&] {
      team_.far->rects[count_] = {static_cast<uint16_t>(left), static_cast<uint16_t>(y),
                                  static_cast<uint16_t>(right - left), static_cast<uint16_t>(best_.height),
                                  bestVector_};
    });
    ++count_;
    recent_.use(bestVector_);
    misses_ = max(min(misses_, kMaxMisses) - best_.gain, 0);
  }

  // Lists the rectangles along lines of text. They were found by rising y, and a width of 0 marks those listed.
  RDV_PORTABLE RectList chain() {
    Rect* listed = team_.share([&] { return allocate<Rect, Team>(batch_, count_); });
    if (listed == nullptr) return {};
    auto& rects = team_.far->rects;
    int endX = 0;
    int endY = -kMaxSide;
    for (int n = 0, first = 0, end = 0; n < count_; ++n) {
      while (rects[first].width == 0) ++first;
      while (end < count_ && rects[end].y < max(endY + kLineWobble, rects[first].y + 9)) ++end;
      const int lineTop = rects[first].y;
      const uint64_t nearest = ~team_.most(end - first, [&](int i) {
        const Rect& rect = rects[first + i];
        const int gap = rect.x - endX;
        const int drop = absolute(rect.y + rect.height - endY);
        const bool follows = gap >= -kLineOverlap && drop <= kLineWobble;
        if (rect.width == 0 || (!follows && rect.y >= lineTop + 9)) return uint64_t{0};
        return ~(static_cast<uint64_t>(follows ? absolute(gap) + 2 * drop : 2 * kMaxSide + rect.x) << 16 | i);
      });
      Rect& next = rects[first + (nearest & 0xFFFF)];
      endX = next.x + next.width;
      endY = next.y + next.height;
      team_.once([&] {
        listed[n] = next;
        next.width = 0;
      });
    }
    return {listed, static_cast<uint32_t>(count_)};
  }

  const Team& team_;
  const Batch& batch_;
  const FramePlan& frame_;
  OpenWords open_;
  int left_;
  int right_;
  int top_;
  int bottom_;
  int room_ = 0;  // the area that the format still allows
  int most_ = 0;
  int count_ = 0;
  int misses_ = 0;
  int tried_ = 0;
  Recent<Vector, kRecentVectors> recent_{Vector::of(kReferences, 0, 0)};
  Growth best_{};
  Vector bestVector_{};
};

}  // namespace rdv::screen
