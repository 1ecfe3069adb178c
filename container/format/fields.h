#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Writes and reads the primitive fields that all chunk bodies are made of (docs/format/container.md, "Fields"): LEB128
// varints, zigzag-coded signed varints, little-endian integers and length-prefixed byte strings.
namespace rdv::container {

using Bytes = std::span<const uint8_t>;

// Timestamps are stored as differences modulo 2^64, so that any value survives the round trip without overflow.
constexpr int64_t wrappingAdd(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
constexpr int64_t wrappingSub(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}

// Returns the little-endian integer in `bytes`, of which there are at most 8.
uint64_t loadLittleEndian(Bytes bytes);

class FieldWriter {
 public:
  void varint(uint64_t value);
  void signedVarint(int64_t value);
  void fixed(uint64_t value, size_t width);
  void raw(Bytes bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  // Both write a varint length and then the bytes.
  void blob(Bytes bytes);
  void text(std::string_view text);

  [[nodiscard]] Bytes bytes() const { return bytes_; }
  void clear() { bytes_.clear(); }

 private:
  std::vector<uint8_t> bytes_;
};

// Throws ErrorKind::kDamaged for a field that is truncated or out of range.
class FieldReader {
 public:
  explicit FieldReader(Bytes bytes) : rest_(bytes) {}

  uint64_t varint(uint64_t max = std::numeric_limits<uint64_t>::max());
  int64_t signedVarint();
  int32_t signed32();
  uint64_t fixed(size_t width) { return loadLittleEndian(raw(width)); }
  Bytes raw(uint64_t count);
  std::vector<uint8_t> blob();
  std::string text();
  Bytes rest() { return raw(rest_.size()); }

  // Reads a varint of at most `max` as the type of `max`, which may be an integer, a bool or an enumeration.
  template <class T>
  T upTo(T max) {
    return static_cast<T>(varint(static_cast<uint64_t>(max)));
  }
  // Reads the length of a list. Each item takes at least one byte, so a length above the number of remaining bytes is
  // rejected before the caller allocates memory for it.
  size_t count(uint64_t max);
  void expectEnd() const;

 private:
  Bytes rest_;
};

// Throws ErrorKind::kDamaged with this cause unless the condition holds.
void require(bool holds, const char* cause);

}  // namespace rdv::container
