#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "container/reader.h"

namespace rdv {

// Holds the bytes that a caller pushes until a Reader takes them. A read never waits, and returns 0 when no byte is
// held. A Reader would take that for the end of the file and throw. So make the Reader only once `canOpen` returns
// true, and call Reader::next only when Reader::poll returns true.
class PushedSource final : public ByteSource {
 public:
  void push(std::span<const uint8_t> bytes);

  // Returns true once the first sync chunk has arrived in full, so that a Reader can be made. It also returns true when
  // waiting is useless and the Reader should report its error: at any damage if that reader is strict, and otherwise
  // after more damage than is worth searching. Do not call it again once it has returned true.
  bool canOpen(Tolerance tolerance);

  size_t read(uint64_t offset, std::span<uint8_t> into) override;
  [[nodiscard]] std::optional<uint64_t> size() const override { return std::nullopt; }

 private:
  std::vector<uint8_t> bytes_;
  size_t taken_ = 0;         // how many of `bytes_` have been read
  size_t scanned_ = 0;       // how many of `bytes_` canOpen has searched
  size_t skippedBytes_ = 0;  // how many of those belong to no chunk
};

}  // namespace rdv
