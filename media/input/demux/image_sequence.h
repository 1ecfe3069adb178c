// Reads numbered image files, such as "shots/f%05d.png", as the packets of one video stream. SourceDemuxer uses it in
// place of FFmpeg's image2 demuxer, which stops at a gap in the numbers and handles only 32-bit numbers. The commands
// use `isImageSequence`, so this header includes nothing of FFmpeg.

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "platform/files/file_names.h"

struct AVPacket;
struct AVStream;

namespace rdv {

// Returns whether `path` names no existing file, and is a pattern for numbered images.
bool isImageSequence(const std::string& path);

// Reads the files that match a pattern in the order of their numbers. An image's number is its time in frames, so the
// image before a gap lasts longer.
class ImageSequence {
 public:
  // Lists the matching files. Throws ErrorKind::kFailed if there is none.
  explicit ImageSequence(const std::string& pattern);

  [[nodiscard]] std::string pathOf(size_t index) const;
  [[nodiscard]] int64_t imageCount() const { return std::ssize(numbers_); }
  // Returns the length in frames, counting the gaps.
  [[nodiscard]] int64_t duration() const { return numbers_.back() - numbers_.front() + 1; }

  // Reads the next file into the packet, or returns false at the end. An error names the image, and the next call
  // continues after it.
  bool read(AVPacket& packet);
  [[nodiscard]] size_t imagesRead() const { return next_; }

  // Decodes the images from `first` to before `end` one at a time, and returns the path of the first that has an error.
  [[nodiscard]] std::optional<std::string> findBadImage(const AVStream& stream, size_t first, size_t end) const;

 private:
  void readImage(size_t index, AVPacket& packet) const;

  NumberedName names_;
  std::vector<int64_t> numbers_;
  size_t next_ = 0;
};

}  // namespace rdv
