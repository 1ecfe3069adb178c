#pragma once

#include <string>
#include <string_view>
#include <vector>

// Small operations on text, for the code that parses names and values.
namespace rdv {

// Returns the text in lower case. Only A to Z change, whatever the locale.
std::string lowerCase(std::string_view text);

// Splits the text at each separator. Empty parts are kept, so there is always at least one. They point into the text.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

}  // namespace rdv
