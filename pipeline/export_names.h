#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace rdv {

// A file name with a place for a number, such as "f%05d.png". In it, "%%" is a percent sign.
class NumberedName {
 public:
  // Nothing unless the last part of the path has exactly one such place.
  static std::optional<NumberedName> parse(const std::string& path);
  // With the percent signs of its last part doubled.
  static std::string escaped(std::string path);

  [[nodiscard]] std::string with(int64_t number) const;
  [[nodiscard]] std::string withoutNumber() const { return before_ + after_; }

 private:
  std::string before_;
  std::string after_;
  int digits_ = 0;
};

// "a/b.mkv" and 2 give "a/b-2.mkv".
std::string nameOfPart(const std::string& path, size_t part);

}  // namespace rdv
