#pragma once

#include <span>

#include "tests/reference/state.h"

// screen-segments.md, "The reader".
namespace rdv::reference {

template <class Item, size_t Length>
void use(std::array<Item, Length>& recent, const Item& item) {
  const auto removed = std::find(recent.begin(), recent.end() - 1, item);
  std::move_backward(recent.begin(), removed, removed + 1);
  recent.front() = item;
}

// What the reading of a rectangle depends on.
struct RectangleSite {
  int line = 0;
  int right = 0;
  int bottom = 0;
  bool wasRecent = false;
  std::array<Vector, 6> recent;
};

// What the reading of a base depends on.
struct BaseSite {
  Area area;
  Block left;
  Block above;
  std::array<Base, 4> recent;
};

// Where one segment's symbols come from: its bytes, or the stream generator, which makes them up as they are asked for.
class Symbols {
 public:
  static constexpr int kAnyNumber = 65536;

  virtual ~Symbols() = default;

  int token(Family family, int context);
  int raw(int n);
  // The caller will refuse a value that is not below `bound`.
  int number(Family family, int context, int direct, int bound = kAnyNumber);
  int difference(Family family, int context, int direct) { return unfold(number(family, context, direct)); }
  [[nodiscard]] int tokens() const { return tokens_; }

  virtual void require(bool condition, Rule rule) { must(condition, rule); }

  // For the generator, which must know what comes next to keep the rules.
  virtual void beforeRectangle(const RectangleSite& /*site*/) {}
  virtual void beforeBase(const BaseSite& /*site*/) {}

 private:
  virtual void beforeNumber(Family /*family*/, int /*direct*/, int /*bound*/) {}
  virtual int nextToken(Family family, int context) = 0;
  virtual int nextBits(int n) = 0;  // at most 14

  int tokens_ = 0;
};

class Reader final : public Symbols {
 public:
  Reader(std::span<const uint8_t> bytes, std::span<const Table> tables);

  [[nodiscard]] bool finished() const { return z_ == 0 && bytes_.empty(); }

 private:
  int nextToken(Family family, int context) override;
  int nextBits(int n) override;
  void refill();

  std::span<const uint8_t> bytes_;
  std::span<const Table> tables_;
  uint32_t z_ = 0;
};

}  // namespace rdv::reference
