// Picks the walker (walker.h) for an input and runs it over the bytes, which may arrive in pieces of any size.
// InputFile feeds it everything that passes through a pipe, but reads a file only where the records start.

#pragma once

#include <span>

#include "media/input/framing/walker.h"

namespace rdv::framing {

class Scanner {
 public:
  // Takes the bytes that follow those already fed or skipped.
  void feed(std::span<const uint8_t> bytes);
  // Skips the bytes that the walker does not need, and returns the offset of the next one that it does.
  uint64_t skipAhead(uint64_t inputSize);
  // Marks the end of an input of `size` bytes, and decides whether it is truncated.
  void finish(uint64_t size);

  // Returns whether more bytes would be of no use: the walker has stopped, or there is none for this format.
  [[nodiscard]] bool stopped() const { return stopped_; }
  [[nodiscard]] bool inHeaders() const { return !stopped_ && (!walker_ || walker_->inHeaders()); }
  [[nodiscard]] const ContainerInfo& info() const { return info_; }
  // After `finish`, returns a message if the input is truncated.
  [[nodiscard]] const std::optional<std::string>& truncation() const { return truncation_; }

 private:
  void walk(bool atEnd);

  std::unique_ptr<Walker> walker_;
  ContainerInfo info_;
  uint64_t recordOffset_ = 0;       // the offset of the next record
  uint64_t feedOffset_ = 0;         // the offset of the next byte to be fed
  std::vector<uint8_t> buffer_;     // the bytes from `recordOffset_` to `feedOffset_`
  std::vector<uint8_t> lastBytes_;  // the latest Walker::kEndBytes that were fed
  bool stopped_ = false;
  std::optional<std::string> truncation_;
};

}  // namespace rdv::framing
