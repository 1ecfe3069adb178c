#pragma once

#include <array>

#include "tests/reference/terms.h"

// Converts between words and channel samples for the `screen` reference decoder, including the subtract-green transform
// (docs/format/screen.md, "Channels").
namespace rdv::reference {

using PerChannel = std::array<int, 4>;

// A plane's live components in coding order, and its constants.
class Channels {
 public:
  Channels() = default;
  Channels(const Shape& shape, uint32_t live, uint32_t constants) : constants_(constants) {
    for (size_t c = 0; c < shape.components.size(); ++c) {
      if ((live >> c & 1) != 0) list_.push_back(shape.components[c]);
    }
    const auto lead = std::ranges::find_if(
        list_, [](const Component& part) { return part.role == Role::kGreen || part.role == Role::kLuma; });
    if (lead != list_.end()) std::rotate(list_.begin(), lead, lead + 1);
  }

  [[nodiscard]] int count() const { return static_cast<int>(list_.size()); }
  [[nodiscard]] int bits(int c) const { return list_[c].bits; }
  [[nodiscard]] int keyBits() const {
    int sum = 0;
    for (const Component& part : list_) sum += part.bits;
    return sum;
  }

  [[nodiscard]] int sample(int c, uint32_t word) const { return list_[c].of(word) - green(c, word); }

  [[nodiscard]] uint32_t build(const PerChannel& values) const {
    uint32_t word = constants_;
    for (int c = 0; c < count(); ++c) word |= placed(c, values[c] + green(c, word));
    return word;
  }

  [[nodiscard]] uint32_t rawWord(const PerChannel& values) const {
    uint32_t word = constants_;
    for (int c = 0; c < count(); ++c) word |= placed(c, values[c]);
    return word;
  }

  [[nodiscard]] uint32_t colourFromKey(uint64_t key) const {
    PerChannel fields{};
    for (int c = 0; c < count(); ++c) {
      fields[c] = static_cast<int>(key % (1U << bits(c)));
      key >>= bits(c);
    }
    return build(fields);
  }

 private:
  // Returns the specification's g(w): the green value if this channel subtracts it, and otherwise 0.
  [[nodiscard]] int green(int c, uint32_t word) const {
    const bool subtracts = list_[c].role == Role::kRedOrBlue && list_[0].role == Role::kGreen && bits(c) == bits(0);
    return subtracts ? list_[0].of(word) : 0;
  }
  [[nodiscard]] uint32_t placed(int c, int value) const {
    return static_cast<uint32_t>(value) << list_[c].shift & list_[c].mask();
  }

  std::vector<Component> list_;
  uint32_t constants_ = 0;
};

}  // namespace rdv::reference
