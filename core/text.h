#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Text as people read and write it.
namespace rdv {

std::string sizeText(uint64_t bytes);       // "1.25 MB"
std::string clockText(double seconds);      // "1:30", "1:02:03"
std::string utcText(int64_t microseconds);  // "2024-11-14T22:57:44.000000Z"

// What messages call a file.
inline std::string inputName(const std::string& path) { return path == "-" ? "standard input" : path; }
inline std::string outputName(const std::string& path) { return path == "-" ? "standard output" : path; }

// Only A to Z change, whatever the locale.
std::string lowerCase(std::string_view text);

// Of a file's name, with its dot and in lower case; or nothing.
std::string extensionIn(const std::string& path);

// Empty parts count, so there is always one. They borrow the text.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

// With control codes and bytes that are not UTF-8 escaped, so that a line stays one line and cannot steer a terminal.
std::string printable(std::string_view text);
// The same for a line of JSON, which keeps its meaning.
std::string printableJson(std::string_view json);

}  // namespace rdv
