// One pass over a side's pictures collects the words that rest, as suspects. A second pass over the other side's window
// clears each suspect that it shows. Both passes read only the squares that change.

#include "jobs/diff/resting_pixels.h"

#include <algorithm>
#include <limits>

namespace rdv::diff {
namespace {

// Once there are this many suspects, they are checked before more are collected. That bounds their memory.
constexpr size_t kMaxSuspects = size_t{8} << 20;

// This stands for the position of a value that the other side is known to show. It is later than every real one.
constexpr Position kKnownValue = std::numeric_limits<Position>::max();

struct Suspect {
  uint32_t word = 0;  // an index into its square
  uint32_t value = 0;
  Position since = 0;
};

struct Square {
  SquareWords words;
  std::vector<Position> since;  // for each word, the picture that gave it its value; empty if all are kKnownValue
  std::vector<Suspect> suspects;
};

class RestingPixelSearch {
 public:
  RestingPixelSearch(const Sides& sides, const Gap& gap, size_t side)
      : sides_(sides), side_(side), timeline_(sides.timelines[side]), window_(gap.window[opposite(side)]) {}

  std::optional<RestingPixels> run(const std::vector<Stretch>& stretches) {
    for (auto stretch = stretches.begin(); stretch != stretches.end() && !found_; ++stretch) collect(*stretch);
    checkSuspects();
    return std::move(found_);
  }

 private:
  // The picture before the stretch is one that the other side shows, unless it lies outside the part.
  void collect(Stretch stretch) {
    const bool followsShownPicture = stretch.first > 0 && timeline_[stretch.first - 1].inPart;
    sides_.decode(side_, {stretch.first - (followsShownPicture ? 1 : 0), stretch.end}, [&](const DecodedPicture& next) {
      if (next.startsAnew) {
        startAnew(next, next.position < stretch.first);
      } else {
        for (const size_t square : next.changed) update(next, square);
      }
      if (suspectCount_ >= kMaxSuspects) checkSuspects();
      return !found_;
    });
    endAllValues(timeline_[stretch.end - 1].end);
  }

  void startAnew(const DecodedPicture& picture, bool isShown) {
    endAllValues(timeline_[picture.position].start);
    if (!grid_ || grid_->format() != picture.grid.format()) {
      checkSuspects();
      grid_ = picture.grid;
      squares_.assign(picture.grid.size(), {});
    }
    for (size_t index = 0; index < squares_.size(); ++index) {
      Square& square = squares_[index];
      picture.grid.read(picture.frame.picture, index, square.words);
      if (!isShown) square.since.assign(square.words.size(), picture.position);
    }
  }

  void update(const DecodedPicture& picture, size_t index) {
    Square& square = squares_[index];
    picture.grid.read(picture.frame.picture, index, words_);
    square.since.resize(words_.size(), kKnownValue);
    const Nanoseconds now = timeline_[picture.position].start;
    for (size_t word = 0; word < words_.size(); ++word) {
      if (words_[word] == square.words[word]) continue;
      endValue(square, word, now);
      square.since[word] = picture.position;
    }
    square.words.swap(words_);
  }

  void endValue(Square& square, size_t word, Nanoseconds now) {
    const Position since = square.since[word];
    if (since == kKnownValue || now - timeline_[since].start < timeline_.settleTime()) return;
    square.suspects.push_back({static_cast<uint32_t>(word), square.words[word], since});
    ++suspectCount_;
  }

  void endAllValues(Nanoseconds now) {
    for (Square& square : squares_) {
      for (size_t word = 0; word < square.since.size(); ++word) endValue(square, word, now);
      square.since.clear();
    }
  }

  void checkSuspects() {
    if (suspectCount_ == 0 || found_ || !grid_) return;
    const uint64_t format = formatKey(grid_->format());
    sides_.decode(opposite(side_), window_, [&](const DecodedPicture& picture) {
      if (formatKey(picture.grid.format()) != format) return true;
      for (const size_t index : picture.changed) {
        if (squares_[index].suspects.empty()) continue;
        picture.grid.read(picture.frame.picture, index, words_);
        suspectCount_ -= std::erase_if(squares_[index].suspects,
                                       [&](const Suspect& suspect) { return words_[suspect.word] == suspect.value; });
      }
      return suspectCount_ > 0;
    });
    if (suspectCount_ > 0) found_ = earliestSuspects(*grid_);
    for (Square& square : squares_) square.suspects = std::vector<Suspect>();
  }

  [[nodiscard]] RestingPixels earliestSuspects(const SquareGrid& grid) const {
    RestingPixels earliest{timeline_.size(), PixelSet(grid.format())};
    for (const Square& square : squares_) {
      for (const Suspect& suspect : square.suspects) earliest.position = std::min(earliest.position, suspect.since);
    }
    for (size_t index = 0; index < squares_.size(); ++index) {
      for (const Suspect& suspect : squares_[index].suspects) {
        if (suspect.since == earliest.position) earliest.pixels.add(grid.pixelsOfWord(index, suspect.word));
      }
    }
    return earliest;
  }

  const Sides& sides_;
  size_t side_;
  const Timeline& timeline_;
  Stretch window_;  // of the other side
  std::optional<SquareGrid> grid_;
  std::vector<Square> squares_;
  size_t suspectCount_ = 0;
  SquareWords words_;  // a buffer for the square that was read last
  std::optional<RestingPixels> found_;
};

}  // namespace

std::optional<RestingPixels> findRestingPixels(const Sides& sides, const Gap& gap, size_t side) {
  const Timeline& timeline = sides.timelines[side];
  std::vector<Stretch> stretches = passedOver(sides.timelines, gap, side);
  std::erase_if(stretches, [&](const Stretch& stretch) {
    return timeline[stretch.end - 1].end - timeline[stretch.first].start < timeline.settleTime();
  });
  return RestingPixelSearch(sides, gap, side).run(stretches);
}

}  // namespace rdv::diff
