#include "media/image_sequence.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <filesystem>
#include <utility>

#include "core/error.h"
#include "media/input_file.h"
#include "media/source.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

std::string numbered(const std::string& pattern, int number) {
  std::array<char, PATH_MAX> name{};
  return av_get_frame_filename(name.data(), name.size(), pattern.c_str(), number) == 0 ? name.data() : "";
}

std::vector<int> imageNumbers(const std::string& pattern) {
  const fs::path folder = fs::path(pattern).parent_path();
  const std::string namePattern = fs::path(pattern).filename();
  // The number starts where the names of two very different numbers part.
  const std::string low = numbered(namePattern, 0);
  const std::string high = numbered(namePattern, INT_MAX);
  const auto start = static_cast<size_t>(std::ranges::mismatch(low, high).in1 - low.begin());
  std::vector<int> numbers;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const std::string name = entry.path().filename();
    int number = -1;
    if (name.size() > start) std::from_chars(name.data() + start, name.data() + name.size(), number);
    if (number >= 0 && numbered(namePattern, number) == name) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

}  // namespace

bool isImageSequence(const std::string& path) {
  std::error_code ignored;
  return !fs::exists(path, ignored) && !numbered(fs::path(path).filename(), 0).empty();
}

ImageSequence::ImageSequence(std::string pattern) : pattern_(std::move(pattern)), numbers_(imageNumbers(pattern_)) {
  if (numbers_.empty()) throw Error(Fault::kFailed, "no file has this name or matches it as a pattern");
}

std::string ImageSequence::pathOf(size_t index) const {
  fs::path path(pattern_);
  return path.replace_filename(numbered(path.filename(), numbers_[index]));
}

bool ImageSequence::read(AVPacket& packet) {
  if (next_ == numbers_.size()) return false;
  const size_t index = next_++;
  try {
    const InputFile file(pathOf(index), {});
    if (file.size().value_or(UINT64_MAX) > INT_MAX) throw Error(Fault::kFailed, "not an image");
    const int result = av_get_packet(file.io(), &packet, static_cast<int>(*file.size()));
    if (file.error() != 0) throw systemError("read", file.error());
    av::check(result, "read");
  } catch (Error& error) {
    throw error.inFile(pathOf(index));
  }
  packet.pts = packet.dts = numbers_[index] - numbers_.front();
  packet.duration = next_ < numbers_.size() ? numbers_[next_] - numbers_[index] : 1;
  packet.flags = AV_PKT_FLAG_KEY;
  return true;
}

}  // namespace rdv
