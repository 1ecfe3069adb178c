// A bounds-checked view of bytes, through which the container walkers read untrusted input.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace rdv::framing {

// Bytes beyond the end read as 0, so no access can leave the view. Offsets and widths are in bytes.
class ByteView {
 public:
  ByteView() = default;
  explicit ByteView(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  [[nodiscard]] size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::span<const uint8_t> bytes() const { return bytes_; }
  [[nodiscard]] uint8_t operator[](uint64_t at) const { return at < size() ? bytes_[at] : 0; }

  [[nodiscard]] uint64_t bigEndian(uint64_t at, int width) const {
    uint64_t value = 0;
    for (int i = 0; i < width; ++i) value = value << 8 | (*this)[at + i];
    return value;
  }
  [[nodiscard]] uint64_t littleEndian(uint64_t at, int width) const {
    uint64_t value = 0;
    for (int i = width - 1; i >= 0; --i) value = value << 8 | (*this)[at + i];
    return value;
  }

  [[nodiscard]] ByteView slice(uint64_t at, uint64_t count = UINT64_MAX) const {
    if (at >= size()) return {};
    return ByteView(bytes_.subspan(at, std::min<uint64_t>(count, size() - at)));
  }
  [[nodiscard]] std::string_view text() const { return {reinterpret_cast<const char*>(bytes_.data()), size()}; }
  [[nodiscard]] bool has(uint64_t at, std::string_view magic) const { return slice(at).text().starts_with(magic); }
  // Returns whether the view starts with `magic`, or ends in the middle of it.
  [[nodiscard]] bool mayStartWith(std::string_view magic) const { return has(0, magic.substr(0, size())); }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace rdv::framing
