#pragma once

#include <cstdint>
#include <optional>
#include <string>

// Builds the numbered file names of image sequences and of exports that are split into parts, for the jobs and cli/.
namespace rdv {

// Represents a file name with a printf-style placeholder for a number, such as "f%05d.png". "%%" is a percent sign.
class NumberedName {
 public:
  // Returns nothing unless the last component of the path has exactly one placeholder.
  static std::optional<NumberedName> parse(const std::string& path);
  // Doubles the percent signs in the last component of the path, so that none is taken for a placeholder.
  static std::string escaped(std::string path);

  [[nodiscard]] std::string with(int64_t number) const;
  // Returns the number for which `with` gives this path, if there is one.
  [[nodiscard]] std::optional<int64_t> numberIn(const std::string& path) const;
  [[nodiscard]] std::string withoutNumber() const { return before_ + after_; }

 private:
  std::string before_;
  std::string after_;
  int digits_ = 0;  // the width to which the number is padded with zeros
};

// Returns the file name of a further part of an output. For example, "a/b.mkv" and 2 give "a/b-2.mkv".
std::string partFileName(const std::string& path, size_t part);
// Returns whether `partFileName` gives `name` for some part of `path`.
bool isPartFileName(const std::string& name, const std::string& path);
// Returns the path if nothing has that name, and otherwise the first free one of "b-2.mkv", "b-3.mkv" and so on.
std::string firstFreeName(const std::string& path);

}  // namespace rdv
