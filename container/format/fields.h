#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The numbers and strings of which chunk bodies are made.
namespace rdv::container {

using Bytes = std::span<const uint8_t>;

// Times are differenced modulo 2^64, so that every value comes back.
constexpr int64_t wrappingAdd(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) + static_cast<uint64_t>(b));
}
constexpr int64_t wrappingSub(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) - static_cast<uint64_t>(b));
}

// Little-endian, of up to 8 bytes.
uint64_t fixedFrom(Bytes bytes);

class FieldWriter {
 public:
  void number(uint64_t value);
  void signedNumber(int64_t value);
  void fixed(uint64_t value, size_t width);
  void raw(Bytes bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }
  void blob(Bytes bytes);
  void text(std::string_view text);

  [[nodiscard]] Bytes bytes() const { return bytes_; }
  void clear() { bytes_.clear(); }

 private:
  std::vector<uint8_t> bytes_;
};

// Throws ErrorKind::kDamaged for a field that is cut or out of range.
class FieldReader {
 public:
  explicit FieldReader(Bytes bytes) : rest_(bytes) {}

  uint64_t number(uint64_t most = std::numeric_limits<uint64_t>::max());
  int64_t signedNumber();
  int32_t signed32();
  uint64_t fixed(size_t width) { return fixedFrom(raw(width)); }
  Bytes raw(uint64_t count);
  std::vector<uint8_t> blob();
  std::string text();
  Bytes rest() { return raw(rest_.size()); }

  // For a small integer or an enumeration.
  template <class T>
  T upTo(T most) {
    return static_cast<T>(number(static_cast<uint64_t>(most)));
  }
  // The length of a list whose items take a byte or more each.
  size_t count(uint64_t most);
  void expectEnd() const;

 private:
  Bytes rest_;
};

// Throws ErrorKind::kDamaged with that cause.
void require(bool holds, const char* cause);

}  // namespace rdv::container
