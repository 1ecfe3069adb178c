#include "container/format/fields.h"

#include <utility>

#include "core/error.h"

namespace rdv::container {

void require(bool holds, const char* cause) {
  if (!holds) throw Error(ErrorKind::kDamaged, cause);
}

uint64_t loadLittleEndian(Bytes bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= uint64_t{bytes[i]} << (8 * i);
  return value;
}

void FieldWriter::varint(uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<uint8_t>(value | 0x80));
  bytes_.push_back(static_cast<uint8_t>(value));
}

void FieldWriter::signedVarint(int64_t value) {
  varint(static_cast<uint64_t>(value) << 1 ^ static_cast<uint64_t>(value >> 63));
}

void FieldWriter::fixed(uint64_t value, size_t width) {
  for (size_t i = 0; i < width; ++i) bytes_.push_back(static_cast<uint8_t>(value >> (8 * i)));
}

void FieldWriter::blob(Bytes bytes) {
  varint(bytes.size());
  raw(bytes);
}

void FieldWriter::text(std::string_view text) { blob({reinterpret_cast<const uint8_t*>(text.data()), text.size()}); }

uint64_t FieldReader::varint(uint64_t max) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const uint64_t byte = raw(1)[0];
    // The tenth byte can hold only the top bit, and a final zero byte would not be the shortest form.
    require((shift < 63 || byte == 1) && (shift == 0 || byte != 0), "a number is badly formed");
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) break;
  }
  require(value <= max, "a number is out of range");
  return value;
}

int64_t FieldReader::signedVarint() {
  const uint64_t zigzag = varint();
  return static_cast<int64_t>(zigzag >> 1 ^ (0 - (zigzag & 1)));
}

int32_t FieldReader::signed32() {
  const int64_t value = signedVarint();
  require(std::in_range<int32_t>(value), "a number is out of range");
  return static_cast<int32_t>(value);
}

Bytes FieldReader::raw(uint64_t count) {
  require(count <= rest_.size(), "a chunk is too short for its fields");
  const Bytes taken = rest_.first(toSize(count));
  rest_ = rest_.subspan(taken.size());
  return taken;
}

std::vector<uint8_t> FieldReader::blob() {
  const Bytes bytes = raw(varint());
  return {bytes.begin(), bytes.end()};
}

std::string FieldReader::text() {
  const Bytes bytes = raw(varint());
  return {bytes.begin(), bytes.end()};
}

size_t FieldReader::count(uint64_t max) {
  const uint64_t items = varint();
  require(items <= max && items <= rest_.size(), "a list is too long");
  return toSize(items);
}

void FieldReader::expectEnd() const { require(rest_.empty(), "a chunk is longer than its fields"); }

}  // namespace rdv::container
