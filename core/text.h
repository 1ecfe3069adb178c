#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Values as people read them.
namespace rdv {

std::string sizeText(uint64_t bytes);       // "1.25 MB"
std::string clockText(double seconds);      // "1:30", "1:02:03"
std::string utcText(int64_t microseconds);  // "2024-11-14T22:57:44.000000Z"

// With control codes and bytes that are not UTF-8 escaped, so that a line stays one line and cannot steer a terminal.
std::string printable(std::string_view text);
// The same for a line of JSON, which keeps its meaning.
std::string printableJson(std::string_view json);

}  // namespace rdv
