#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

struct AVPacket;
struct AVStream;

namespace rdv {

// Whether `path` names no file itself but is a pattern, such as "f%05d.png", for numbered images.
bool isImageSequence(const std::string& path);

// The files that match a pattern such as "shots/f%05d.png", in the order of their numbers. An image's number is its
// time in frames, so one that a gap follows shows for longer.
class ImageSequence {
 public:
  // Throws ErrorKind::kFailed if none matches.
  explicit ImageSequence(const std::string& pattern);

  [[nodiscard]] std::string pathOf(size_t index) const;
  [[nodiscard]] int64_t images() const { return std::ssize(numbers_); }
  [[nodiscard]] int64_t span() const { return numbers_.back() - numbers_.front() + 1; }

  // Gives the next file as a packet, or false at the end. Errors name the image, and the next call goes on after it.
  bool read(AVPacket& packet);
  [[nodiscard]] size_t imagesRead() const { return next_; }

  // Decodes the images from `first` to before `end` one at a time, and returns the path of the first that has an error.
  [[nodiscard]] std::optional<std::string> findBadImage(const AVStream& stream, size_t first, size_t end) const;

 private:
  [[nodiscard]] std::string nameOf(int64_t number) const;
  void readImage(size_t index, AVPacket& packet) const;

  // A file's name is the prefix, its number in at least `digits_` digits, and the suffix.
  std::filesystem::path folder_;
  std::string prefix_;
  size_t digits_ = 1;
  std::string suffix_;
  std::vector<int64_t> numbers_;
  size_t next_ = 0;
};

}  // namespace rdv
