#include "platform/files/file_names.h"

#include <fmt/core.h>

#include <charconv>
#include <filesystem>

#include "platform/files/file_status.h"

namespace rdv {

std::optional<NumberedName> NumberedName::parse(const std::string& path) {
  constexpr size_t kMaxWidthDigits = 3;  // This counts the leading zero of "%013d".
  NumberedName name;
  const size_t start = path.rfind('/') + 1;  // Without a slash, npos wraps around to 0.
  name.before_ = path.substr(0, start);
  bool found = false;
  for (size_t i = start; i < path.size(); ++i) {
    const size_t end = path[i] == '%' ? path.find_first_not_of("0123456789", i + 1) : std::string::npos;
    if (end != std::string::npos && path[end] == 'd' && end - i - 1 <= kMaxWidthDigits) {
      if (found) return std::nullopt;
      found = true;
      std::from_chars(path.data() + i + 1, path.data() + end, name.digits_);
      i = end;
      continue;
    }
    (found ? name.after_ : name.before_) += path[i];
    if (path.compare(i, 2, "%%") == 0) ++i;
  }
  return found ? std::optional(name) : std::nullopt;
}

std::string NumberedName::escaped(std::string path) {
  for (size_t i = path.find('%', path.rfind('/') + 1); i != std::string::npos; i = path.find('%', i + 2)) {
    path.insert(i, 1, '%');
  }
  return path;
}

std::string NumberedName::with(int64_t number) const {
  return fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
}

std::optional<int64_t> NumberedName::numberIn(const std::string& path) const {
  if (path.size() <= before_.size() + after_.size()) return std::nullopt;
  int64_t number = -1;
  std::from_chars(path.data() + before_.size(), path.data() + path.size() - after_.size(), number);
  return number >= 0 && with(number) == path ? std::optional(number) : std::nullopt;
}

std::string partFileName(const std::string& path, size_t part) {
  std::filesystem::path name(path);
  return name.replace_filename(fmt::format("{}-{}{}", name.stem().string(), part, name.extension().string()));
}

bool isPartFileName(const std::string& name, const std::string& path) {
  const std::string stem = std::filesystem::path(name).stem();
  size_t part = 0;
  std::from_chars(stem.data() + (stem.rfind('-') + 1), stem.data() + stem.size(), part);
  return part > 1 && name == partFileName(path, part);
}

std::string firstFreeName(const std::string& path) {
  std::string name = path;
  for (size_t part = 2; isNameTaken(name); ++part) name = partFileName(path, part);
  return name;
}

}  // namespace rdv
