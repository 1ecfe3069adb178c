#pragma once

#include <array>
#include <cstdint>

namespace rdv::archive {

// An entry of the drawing model's hash tables. It holds the three colours that have most often followed one context,
// the commonest first.
struct alignas(16) Followers {
  static constexpr int kPlaces = 3;
  static constexpr uint32_t kMaxCount = 127;

  std::array<uint32_t, kPlaces> colours;
  // From the lowest bit up, this has 7 bits for each count, 2 for the place of the latest colour, and 9 of the hash.
  uint32_t fields;

  [[nodiscard]] int count(int place) const { return static_cast<int>(fields >> 7 * place & kMaxCount); }
  [[nodiscard]] uint32_t check() const { return fields >> 23; }
  [[nodiscard]] int latest() const { return static_cast<int>(fields >> 21 & 3); }
  // Returns kPlaces for a colour that it does not hold. Unused places come last, so they never hide a used one.
  [[nodiscard]] int placeOf(uint32_t colour) const {
    const int place = colours[0] == colour ? 0 : colours[1] == colour ? 1 : colours[2] == colour ? 2 : kPlaces;
    return place != kPlaces && count(place) != 0 ? place : kPlaces;
  }

  // Empties the entry if it belongs to another hash.
  void claim(uint32_t wanted) { fields = check() == wanted ? fields : wanted << 23; }

  void learn(uint32_t colour) {
    constexpr uint32_t kCounts = (1U << 21) - 1;
    if ((fields & (kCounts - kMaxCount)) == 0 && (colours[0] == colour || count(0) == 0)) {
      colours[0] = colour;
      fields += count(0) != kMaxCount ? 1 : 0;
      return;
    }
    std::array counts{count(0), count(1), count(2)};
    int place = placeOf(colour);
    if (place == kPlaces) counts[place = counts[1] == 0 ? 1 : 2] = 0;
    if (counts[place] == kMaxCount) {
      for (int& each : counts) each /= 2;
    }
    const int own = counts[place] + 1;
    for (; place > 0 && counts[place - 1] <= own; --place) {
      colours[place] = colours[place - 1];
      counts[place] = counts[place - 1];
    }
    colours[place] = colour;
    counts[place] = own;
    fields = check() << 23 | static_cast<uint32_t>(place << 21 | counts[2] << 14 | counts[1] << 7 | counts[0]);
  }
};

// Sorts a count of followers, or a sum of up to three, into eight levels.
inline constexpr auto kCountLevels = [] {
  std::array<uint8_t, Followers::kPlaces * Followers::kMaxCount + 1> levels{};
  for (size_t count = 0; count < levels.size(); ++count) {
    for (const size_t first : {1, 2, 3, 5, 10, 32, 127}) {
      if (count >= first) ++levels[count];
    }
  }
  return levels;
}();

}  // namespace rdv::archive
