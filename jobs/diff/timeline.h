#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/time.h"

// Reduces a recording to the list of pictures that it shows, which is all that the alignment needs to know of it.
namespace rdv::diff {

// Holds a value for each of the two recordings. Side 0 is the job's input, and side 1 the other recording.
template <class Value>
using Both = std::array<Value, 2>;
inline constexpr Both<size_t> kSides{0, 1};
constexpr size_t opposite(size_t side) { return 1 - side; }

// The position of a picture in its timeline.
using Position = ptrdiff_t;

// The positions from `first` up to but not including `end`.
struct Stretch {
  Position first = 0;
  Position end = 0;
};

// A run of consecutive frames that have the same picture.
struct ShownPicture {
  // Pictures with the same key are equal. The key starts as the stored digest, which also covers ignored pixels, so
  // different keys prove a difference only if both are `decoded`.
  uint64_t key = 0;
  int64_t frame = 0;  // the first of the run
  Nanoseconds start = 0;
  Nanoseconds end = 0;
  bool inPart = true;  // A picture outside the selected part need not be found, but can be another's counterpart.
  bool decoded = false;

  [[nodiscard]] Nanoseconds duration() const { return end > start ? end - start : 0; }
};

// Maps keys that were made from digests to those that were made from decoded pixels.
using DecodedKeys = std::unordered_map<uint64_t, uint64_t>;

// Holds the pictures of one recording in order. Neighbours always have different keys.
class Timeline {
 public:
  // Joins neighbours that have the same key.
  Timeline(std::vector<ShownPicture> pictures, Nanoseconds settleTime);

  [[nodiscard]] Position size() const { return std::ssize(pictures_); }
  [[nodiscard]] const ShownPicture& operator[](Position position) const { return pictures_[position]; }
  [[nodiscard]] Nanoseconds settleTime() const { return settleTime_; }
  // A brief picture that lasts this long lingers. It counts if the other recording lingers on a variant of it.
  [[nodiscard]] Nanoseconds lingerTime() const { return settleTime_ / 4; }

  // A picture of the part rests if it lasts for the settle time or is the recording's last, and is brief otherwise.
  [[nodiscard]] bool rests(Position position) const;
  [[nodiscard]] bool isBrief(Position position) const { return pictures_[position].inPart && !rests(position); }
  // Returns the first resting picture after this position, which may be -1, or else `size()`.
  [[nodiscard]] Position nextResting(Position position) const;

  // These return the first and the last picture of the stretch that has this key.
  [[nodiscard]] std::optional<Position> findFirst(uint64_t key, Stretch stretch) const;
  [[nodiscard]] std::optional<Position> findLast(uint64_t key, Stretch stretch) const;

  // Replaces the keys, and joins the neighbours that turn out to be equal. This changes the positions.
  void applyDecodedKeys(const DecodedKeys& keys);

 private:
  void joinAndIndex();

  std::vector<ShownPicture> pictures_;
  Nanoseconds settleTime_;
  std::vector<Position> resting_;
  std::vector<std::pair<uint64_t, Position>> byKey_;  // sorted
};

// Appends the picture, or extends the last one if that has the same key.
void appendPicture(std::vector<ShownPicture>& pictures, const ShownPicture& picture);

}  // namespace rdv::diff
