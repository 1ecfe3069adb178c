#pragma once

#include <span>

#include "media/input/framing/walker.h"

namespace rdv::framing {

// Runs the walker that suits an input over its bytes. A pipe feeds it all that passes; a file is read only where the
// records start.
class Scanner {
 public:
  // Takes the bytes that follow those already fed or skipped.
  void feed(std::span<const uint8_t> bytes);
  // Skips the bytes that the walker does not need, and returns the offset of the next one that it does.
  uint64_t skipAhead(uint64_t inputSize);
  // Ends an input of `size` bytes.
  void finish(uint64_t size);

  [[nodiscard]] bool stopped() const { return stopped_; }
  [[nodiscard]] bool inHeaders() const { return !stopped_ && (!walker_ || walker_->inHeaders()); }
  [[nodiscard]] const Facts& facts() const { return facts_; }
  // After `finish`, says how the input is cut short, if it is.
  [[nodiscard]] const std::optional<std::string>& truncation() const { return truncation_; }

 private:
  void walk(bool atEnd);

  std::unique_ptr<Walker> walker_;
  Facts facts_;
  uint64_t record_ = 0;          // the offset of the next record
  uint64_t fed_ = 0;             // the offset of the next byte to be fed
  std::vector<uint8_t> buffer_;  // the bytes from `record_` to `fed_`
  std::vector<uint8_t> lastBytes_;
  bool stopped_ = false;
  std::optional<std::string> truncation_;
};

}  // namespace rdv::framing
