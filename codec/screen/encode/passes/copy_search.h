#pragma once

#include "codec/screen/encode/passes/anchors.h"
#include "codec/screen/format/syntax_copies.h"

// The greedy search for block copies, a two-dimensional relative of LZ77 matching. It visits the wrong anchors of a
// search area in raster order. At each it tries the recent motion vectors and those that the hash tables suggest
// (anchors.h), grows each into a rectangle (grow.h), and keeps the one that saves the most. At the end it sorts the
// copies along lines of text, which is the order that the syntax codes cheaply.
//
// A search area reads no decision of another, so all can be searched at once. Their upper and lower borders are moved
// to gaps between lines of text, so that few glyphs are cut in two.
namespace rdv::screen {

template <class Team>
class CopySearch {
 public:
  RDV_PORTABLE CopySearch(const Team& team, const Batch& batch, const FramePlan& frame, int searchArea)
      : team_(team), batch_(batch), frame_(frame), open_{frame.masks, batch.size.tilesX} {
    const int width = batch.tuning.searchWidth * kTileSide;
    const int height = batch.tuning.searchHeight * kTileSide;
    left_ = searchArea % batch.searchAreasAcross() * width;
    right_ = min(left_ + width, batch.size.width);
    top_ = searchArea / batch.searchAreasAcross() * height;
    bottom_ = top_ + height;
  }

  RDV_PORTABLE CopyList run() {
    if (!hasMixedTiles()) return {};
    top_ = findBorder(top_);
    bottom_ = findBorder(bottom_);
    areaLeft_ = kMaxCopyCoverage * (right_ - left_) * (bottom_ - top_);
    maxCopies_ = min(kMaxCopiesPerSearchArea, kMaxCopiesPerTile * (right_ - left_) * (bottom_ - top_) / kTileWords);
    const int tiles = divideUp(right_ - left_, kTileSide);
    for (int y = top_; y < bottom_; ++y) {
      const TileMasks* masks = &frame_.masks[batch_.size.tileAt(left_, y)];
      const auto seedsOf = [&](int i) { return masks[i].seeds[y % kTileSide] & ~masks[i].covered[y % kTileSide]; };
      for (uint64_t busy = team_.ballot(tiles, [&](int i) { return seedsOf(i) != 0; }); busy != 0; busy &= busy - 1) {
        const int i = lowestBit(busy);
        for (uint64_t seeds = seedsOf(i); seeds != 0 && count_ < maxCopies_; seeds &= (seeds - 1) & seedsOf(i)) {
          searchAt(left_ + i * kTileSide + lowestBit(seeds), y);
        }
      }
    }
    return count_ == 0 ? CopyList{} : orderAlongLines();
  }

 private:
  static constexpr int kCutRows = 24;     // how far down a border may move
  static constexpr int kReachLeft = 128;  // how far a copy may extend from its anchor
  static constexpr int kReachRight = 256;
  // These are the prices of a copy with a recent and with a new vector, in the units of OpenWords::gain.
  static constexpr int kRecentPrice = 12;
  static constexpr int kNewPrice = 16;
  // After this many anchors without a match, as in a photo, only every 16th is tried, and with one window.
  static constexpr int kMaxMisses = 48;
  // Any copy whose top is among this many rows from the highest unlisted one may begin the next line.
  static constexpr int kLineStartRows = 9;

  [[nodiscard]] RDV_PORTABLE bool hasMixedTiles() const {
    const int tiles = divideUp(right_ - left_, kTileSide);
    const int strips = min(batch_.tuning.searchHeight + 1, batch_.strips() - top_ / kTileSide);
    return team_.reduceSum(tiles * strips, [&](int i) {
      const TileMap& map = frame_.maps[batch_.size.tileAt(left_ + i % tiles * kTileSide, top_ + i / tiles * kTileSide)];
      return map.kind == TileKind::kMixed ? 1U : 0U;
    }) != 0;
  }

  // Returns the row at or just below `y` whose upper edge separates the fewest pairs of wrong words. The team finds the
  // minimum as the maximum of the complements, with the row's offset in the low byte.
  [[nodiscard]] RDV_PORTABLE int findBorder(int y) const {
    if (y == 0 || y >= batch_.size.height) return min(y, batch_.size.height);
    const uint64_t best = team_.reduceMax(min(kCutRows, batch_.size.height - y), [&](int i) {
      int cut = 0;
      for (int x = left_; x < right_; x += kTileSide) {
        cut += countBits(frame_.masks[batch_.size.tileAt(x, y + i)].wrong[(y + i) % kTileSide] &
                         frame_.masks[batch_.size.tileAt(x, y + i - 1)].wrong[(y + i - 1) % kTileSide]);
      }
      return ~(static_cast<uint64_t>(cut) << 8 | static_cast<uint64_t>(i));
    });
    return y + static_cast<int>(~best & 0xFF);
  }

  RDV_PORTABLE void tryVector(int x, int y, MotionVector vector, int price) {
    const Reference& source = frame_.references[vector.reference];
    const Growth growth =
        team_.grow({open_, frame_.self().at(x, y), source.at(x + vector.dx, y + vector.dy), frame_.self().stride,
                    source.stride, x, y, max(max(left_, x - kReachLeft), -vector.dx),
                    min(min(right_, x + kReachRight), batch_.size.width - vector.dx),
                    min(min(bottom_, batch_.size.height - vector.dy) - y, kMaxCopyHeight)});
    if (growth.gain - price <= best_.gain) return;
    best_ = growth;
    best_.gain -= price;
    bestVector_ = vector;
  }

  // Tries the first `count` vectors of the scratch's list `found`, except those already tried at this anchor.
  RDV_PORTABLE void tryFound(int x, int y, int count, int price) {
    auto& search = team_.shared->search;
    uint64_t usable = team_.ballot(count, [&](int i) { return search.found[i].reference != kReferences; });
    for (; usable != 0 && best_.gain <= batch_.tuning.enoughGain; usable &= usable - 1) {
      const MotionVector vector = search.found[lowestBit(usable)];
      if (team_.ballot(tried_, [&](int i) { return search.tried[i] == vector; }) != 0) continue;
      if (tried_ < kMaxCandidates) {
        team_.single([&] { search.tried[tried_] = vector; });
        ++tried_;
      }
      tryVector(x, y, vector, price);
    }
  }

  RDV_PORTABLE void searchAt(int x, int y) {
    ++misses_;
    if (misses_ > kMaxMisses && misses_ % 16 != 0) return;
    auto& found = team_.shared->search.found;
    const uint32_t* word = frame_.self().at(x, y);
    best_ = {};
    tried_ = 0;
    team_.forEach(kRecentVectors, [&](int i) {
      found[i] = recent_.at(i);
      const MotionVector& vector = found[i];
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
                                              : MotionVector::of(kReferences, 0, 0);
      });
      tryFound(x, y, candidates, kNewPrice);
    }
    if (best_.gain > 0) accept(y);
  }

  // Trims the best rectangle to the columns in which it saves words, lists it, and marks its words as covered.
  RDV_PORTABLE void accept(int y) {
    const auto edge = [&](bool leftmost) {
      return static_cast<int>(team_.reduceMax(best_.height, [&](int row) {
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
    if ((right - left) * best_.height > areaLeft_) return;
    areaLeft_ -= (right - left) * best_.height;
    team_.forEach(best_.height, [&](int row) {
      open_.forRow(y + row, left, right, [&](const TileMasks&, int at, int x, uint64_t bits) {
        frame_.masks[batch_.size.tileAt(x, y + row)].covered[at] |= bits;
      });
    });
    team_.single([&] {
      team_.global->copies[count_] = {static_cast<uint16_t>(left), static_cast<uint16_t>(y),
                                      static_cast<uint16_t>(right - left), static_cast<uint16_t>(best_.height),
                                      bestVector_};
    });
    ++count_;
    recent_.use(bestVector_);
    misses_ = max(min(misses_, kMaxMisses) - best_.gain, 0);
  }

  // Orders the copies along lines of text. The next is the nearest one that continues the line, or else the leftmost of
  // the highest that remain. They were found in order of y, so only a window of them is searched. A width of 0 marks
  // those already listed.
  RDV_PORTABLE CopyList orderAlongLines() {
    BlockCopy* listed = team_.broadcast([&] { return allocate<BlockCopy, Team>(batch_, count_); });
    if (listed == nullptr) return {};
    auto& copies = team_.global->copies;
    int endX = 0;
    int endY = -kMaxSide;
    for (int n = 0, first = 0, end = 0; n < count_; ++n) {
      while (copies[first].width == 0) ++first;
      while (end < count_ && copies[end].y < max(endY + kMaxLineDrop, copies[first].y + kLineStartRows)) ++end;
      const int lineTop = copies[first].y;
      const uint64_t nearest = ~team_.reduceMax(end - first, [&](int i) {
        const BlockCopy& copy = copies[first + i];
        const int gap = copy.x - endX;
        const int drop = absolute(copy.y + copy.height - endY);
        const bool follows = gap >= -kMaxLineOverlap && drop <= kMaxLineDrop;
        if (copy.width == 0 || (!follows && copy.y >= lineTop + kLineStartRows)) return uint64_t{0};
        return ~(static_cast<uint64_t>(follows ? absolute(gap) + 2 * drop : 2 * kMaxSide + copy.x) << 16 | i);
      });
      BlockCopy& next = copies[first + (nearest & 0xFFFF)];
      endX = next.x + next.width;
      endY = next.y + next.height;
      team_.single([&] {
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
  int areaLeft_ = 0;  // the area that the format still allows copies to cover
  int maxCopies_ = 0;
  int count_ = 0;
  int misses_ = 0;
  int tried_ = 0;
  RecentList<MotionVector, kRecentVectors> recent_{MotionVector::of(kReferences, 0, 0)};
  Growth best_{};
  MotionVector bestVector_{};
};

}  // namespace rdv::screen
