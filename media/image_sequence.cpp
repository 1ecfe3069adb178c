#include "media/image_sequence.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <filesystem>

#include "media/av.h"
#include "media/source.h"

namespace rdv {
namespace {

namespace fs = std::filesystem;

std::string numbered(const std::string& pattern, int number) {
  std::array<char, PATH_MAX> name{};
  return av_get_frame_filename(name.data(), name.size(), pattern.c_str(), number) == 0 ? name.data() : "";
}

}  // namespace

bool isImageSequence(const std::string& path) {
  std::error_code ignored;
  return !fs::exists(path, ignored) && !numbered(fs::path(path).filename(), 0).empty();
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

}  // namespace rdv
