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
  // Returns whether the path has digits in the number's place, and is otherwise the same.
  [[nodiscard]] bool matches(const std::string& path) const;
  [[nodiscard]] std::string withoutNumber() const { return before_ + after_; }

 private:
  std::string before_;
  std::string after_;
  int digits_ = 0;
};

// "a/b.mkv" and 2 give "a/b-2.mkv".
std::string nameOfPart(const std::string& path, size_t part);
// Returns whether `nameOfPart` gives `name` for some part of `path`.
bool isNameOfPart(const std::string& name, const std::string& path);
// Returns the path if nothing has that name, and otherwise the first of its parts' names that is free.
std::string freeName(const std::string& path);

}  // namespace rdv
