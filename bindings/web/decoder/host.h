// What the decoder gets from the JavaScript around it (src/worker/decoder.ts): the bytes of the file, and a way to hand
// results over. All times that cross are in seconds since the first frame.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/io.h"
#include "core/time.h"

namespace rdv::web {

class HostSource final : public ByteSource {
 public:
  explicit HostSource(uint64_t size) : size_(size) {}

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return size_; }

 private:
  uint64_t size_;
};

// Adds a JavaScript object to the results of the current call. Its fields are set before the next one is added.
// src/worker/decoder.ts has the type of each kind.
class Result {
 public:
  explicit Result(std::string_view kind);

  Result& number(std::string_view name, double value);
  Result& integer(std::string_view name, int64_t value) { return number(name, static_cast<double>(value)); }
  Result& time(std::string_view name, Nanoseconds value) { return number(name, toSeconds(value, kNanosecondTimeBase)); }
  Result& flag(std::string_view name, bool value);
  Result& text(std::string_view name, std::string_view value);
  // The host makes a copy.
  Result& bytes(std::string_view name, std::span<const uint8_t> value);
  // The host reads these bytes in place, before its next call.
  Result& borrowedBytes(std::string_view name, std::span<const uint8_t> value);
};

}  // namespace rdv::web
