#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Formats sizes, times and file names for messages, and makes untrusted text safe to print on a terminal. The jobs, the
// tools and the player share it.
namespace rdv {

std::string formatByteCount(uint64_t bytes);  // "1.25 MB"
std::string formatDuration(double seconds);   // "1:30", "1:02:03"
std::string formatUtc(int64_t microseconds);  // "2024-11-14T22:57:44.000000Z"

// These return what messages call a file.
inline std::string inputName(const std::string& path) { return path == "-" ? "standard input" : path; }
inline std::string outputName(const std::string& path) { return path == "-" ? "standard output" : path; }

// Returns the remark that tells the user what an output holds after a failure, as in "a.rdv has 12 frames".
inline std::string describeKeptFrames(int64_t frames, const std::string& output) {
  return outputName(output) + " has " + std::to_string(frames) + (frames == 1 ? " frame" : " frames");
}

// Returns the extension of a file name, with its dot and in lower case, or an empty text if there is none.
std::string fileExtension(const std::string& path);

// Escapes control characters and invalid UTF-8 as \xNN, so that a line stays one line and cannot control a terminal.
std::string printable(std::string_view text);
// Escapes the control characters in a line of JSON as \uNNNN, which keeps its meaning.
std::string printableJson(std::string_view json);

}  // namespace rdv
