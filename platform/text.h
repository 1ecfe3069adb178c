#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Text as people read and write it.
namespace rdv {

std::string sizeText(uint64_t bytes);       // "1.25 MB"
std::string clockText(double seconds);      // "1:30", "1:02:03"
std::string utcText(int64_t microseconds);  // "2024-11-14T22:57:44.000000Z"

// What messages call a file.
inline std::string inputName(const std::string& path) { return path == "-" ? "standard input" : path; }
inline std::string outputName(const std::string& path) { return path == "-" ? "standard output" : path; }

// Tells the user what an output holds after a failure, as in "a.rdv has 12 frames".
inline std::string keptIn(int64_t frames, const std::string& output) {
  return outputName(output) + " has " + std::to_string(frames) + (frames == 1 ? " frame" : " frames");
}

// Of a file's name, with its dot and in lower case; or nothing.
std::string extensionIn(const std::string& path);

// With control codes and bytes that are not UTF-8 escaped, so that a line stays one line and cannot steer a terminal.
std::string printable(std::string_view text);
// The same for a line of JSON, which keeps its meaning.
std::string printableJson(std::string_view json);

}  // namespace rdv
