#pragma once

#include <span>

#include "tests/reference/state.h"

// The source of a segment's symbols, and the rANS decoder that implements it for the `screen` reference decoder
// (docs/format/screen-segments.md, "The rANS decoder").
namespace rdv::reference {

// Moves the item to the front of a recent list. If it is not in the list, the last entry drops out.
template <class Item, size_t Length>
void moveToFront(std::array<Item, Length>& recent, const Item& item) {
  const auto removed = std::find(recent.begin(), recent.end() - 1, item);
  std::move_backward(recent.begin(), removed, removed + 1);
  recent.front() = item;
}

// The state against which the next block copy is coded.
struct CopyCursor {
  int line = 0;
  int right = 0;
  int bottom = 0;
  bool wasRecent = false;
  std::array<MotionVector, 6> recent;
};

// The neighbours and the recent list against which a base is coded.
struct BaseNeighbourhood {
  Area area;
  Block left;
  Block above;
  std::array<Base, 4> recent;
};

// Supplies one segment's symbols. They come from its bytes, or from the stream generator, which invents them on demand.
class Symbols {
 public:
  static constexpr int kAnyNumber = 65536;

  virtual ~Symbols() = default;

  int token(Family family, int context);
  int raw(int n);
  // `direct` is the specification's D. `bound` tells the generator that the caller accepts only smaller values.
  int number(Family family, int context, int direct, int bound = kAnyNumber);
  int difference(Family family, int context, int direct) { return unfold(number(family, context, direct)); }
  [[nodiscard]] int tokens() const { return tokens_; }

  virtual void require(bool condition, Rule rule) { must(condition, rule); }

  // These hooks tell the generator what is read next, so that it can choose valid symbols.
  virtual void beforeBlockCopy(const CopyCursor& /*cursor*/) {}
  virtual void beforeBase(const BaseNeighbourhood& /*near*/) {}

 private:
  virtual void beforeNumber(Family /*family*/, int /*direct*/, int /*bound*/) {}
  virtual int nextToken(Family family, int context) = 0;
  virtual int nextBits(int n) = 0;  // at most 14

  int tokens_ = 0;
};

class RansDecoder final : public Symbols {
 public:
  RansDecoder(std::span<const uint8_t> bytes, std::span<const Table> tables);

  [[nodiscard]] bool finished() const { return z_ == 0 && bytes_.empty(); }

 private:
  int nextToken(Family family, int context) override;
  int nextBits(int n) override;
  void renormalise();

  std::span<const uint8_t> bytes_;
  std::span<const Table> tables_;
  uint32_t z_ = 0;  // the rANS state
};

}  // namespace rdv::reference
