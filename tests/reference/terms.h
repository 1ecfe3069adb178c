#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

// Defines the terms of docs/format/screen.md as types, for the reference decoders and the stream generators. Short
// names such as `len`, `unfold` and `must` are those of the specification.
namespace rdv::reference {

// The ways in which a packet can be damaged.
enum class Rule : uint8_t {
  kNoKeyFrame,
  kPacketSize,
  kCount,
  kLiveSet,
  kConstants,
  kKeptSlot,
  kPaletteKey,
  kPaletteSize,
  kLevels,
  kCopyCount,
  kKeyFrameGap,
  kRansEnd,
  kCopyPosition,
  kCopySource,
  kCopyReference,
  kCopyOrder,
  kCopyArea,
  kUnchangedTile,
  kBaseReference,
  kBaseSource,
  kVectorIndex,
  kColourIndex,
  kColourToken,
  kResidual,
  kTokens,
  kDigest,
};

struct Damage : std::runtime_error {
  explicit Damage(Rule broken)
      : runtime_error("breaks rule " + std::to_string(static_cast<int>(broken))), rule(broken) {}
  Rule rule;
};

inline void must(bool condition, Rule rule) {
  if (!condition) throw Damage(rule);
}

inline constexpr int kTileSide = 64;
inline constexpr int kBlockSide = 16;
inline constexpr int kCellSide = 4;
inline constexpr int kMaxColours = 65536;
inline constexpr int kMaxTokens = 32768;
inline constexpr int kCopiesPerSegment = 256;
inline constexpr int kCopiesPerTile = 256;

// len() is the bit length, and unfold() decodes a zigzag-coded number.
inline int len(uint64_t n) { return 64 - std::countl_zero(n); }
inline int unfold(int n) { return n % 2 == 0 ? n / 2 : -(n + 1) / 2; }

// A motion vector. The default is the still vector: the previous frame with no offset.
struct MotionVector {
  int reference = 1;
  int dx = 0;
  int dy = 0;

  bool operator==(const MotionVector&) const = default;
};

// The prediction of a block, which is a flat colour or a motion vector.
struct Base {
  bool isColour = false;
  uint32_t colour = 0;  // 0 for a vector
  MotionVector vector;  // still for a colour

  static Base of(uint32_t word) { return {true, word, {}}; }
  static Base of(const MotionVector& copy) { return {false, 0, copy}; }
  [[nodiscard]] bool still() const { return *this == Base{}; }
  bool operator==(const Base&) const = default;
};

struct Area {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
  [[nodiscard]] Area moved(const MotionVector& by) const { return {x + by.dx, y + by.dy, width, height}; }

  // Calls `visit(x, y)` in raster order.
  template <class Visit>
  void forEach(Visit visit) const {
    for (int row = y; row < y + height; ++row) {
      for (int column = x; column < x + width; ++column) visit(column, row);
    }
  }
};

// A two-dimensional array that checks its bounds.
template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(int width, int height, const T& value = {}) : width_(width), height_(height), items_(width * height, value) {}

  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] bool has(int x, int y) const { return x >= 0 && y >= 0 && x < width_ && y < height_; }
  T& operator()(int x, int y) { return items_[index(x, y)]; }
  const T& operator()(int x, int y) const { return items_[index(x, y)]; }

 private:
  [[nodiscard]] size_t index(int x, int y) const {
    if (!has(x, y)) throw std::out_of_range("a place outside the grid");
    return y * width_ + x;
  }

  int width_ = 0;
  int height_ = 0;
  std::vector<T> items_;
};
using Image = Grid<uint32_t>;

// The roles that the codec tells apart.
enum class Role : uint8_t { kRedOrBlue, kGreen, kLuma, kOther };

struct Component {
  Role role = Role::kOther;
  int shift = 0;
  int bits = 0;

  [[nodiscard]] uint32_t mask() const { return ((1U << bits) - 1) << shift; }
  [[nodiscard]] int of(uint32_t word) const { return static_cast<int>((word & mask()) >> shift); }
};

// The size and the word layout of one plane.
struct Shape {
  int width = 0;
  int height = 0;
  int wordBytes = 0;
  std::vector<Component> components;

  [[nodiscard]] int tilesAcross() const { return (width + kTileSide - 1) / kTileSide; }
  [[nodiscard]] int tiles() const { return tilesAcross() * ((height + kTileSide - 1) / kTileSide); }
  [[nodiscard]] Area whole() const { return {0, 0, width, height}; }
  // Returns a square clipped to the plane.
  [[nodiscard]] Area square(int x, int y, int side) const {
    return {x, y, std::min(side, width - x), std::min(side, height - y)};
  }
  [[nodiscard]] Area tile(int number) const {
    return square(number % tilesAcross() * kTileSide, number / tilesAcross() * kTileSide, kTileSide);
  }
  [[nodiscard]] bool holds(const Area& area) const {
    return area.x >= 0 && area.y >= 0 && area.x + area.width <= width && area.y + area.height <= height;
  }
};

}  // namespace rdv::reference
