#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "media/av.h"

namespace rdv {

// The files that match a pattern such as "shots/f%05d.png", in the order of their numbers. An image's number is its
// time in frames, so one that a gap follows shows for longer.
class ImageSequence {
 public:
  // Throws Fault::kFailed if none matches.
  explicit ImageSequence(std::string pattern);

  [[nodiscard]] std::string pathOf(size_t index) const;
  [[nodiscard]] int64_t images() const { return std::ssize(numbers_); }
  [[nodiscard]] int64_t span() const { return int64_t{numbers_.back()} - numbers_.front() + 1; }

  // Gives the next file as a packet, or false at the end. Errors name the image, and the next call goes on after it.
  bool read(AVPacket& packet);

 private:
  std::string pattern_;
  std::vector<int> numbers_;
  size_t next_ = 0;
};

}  // namespace rdv
