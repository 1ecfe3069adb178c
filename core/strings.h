#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rdv {

// Only A to Z change, whatever the locale.
std::string lowerCase(std::string_view text);

// Empty parts count, so there is always one. They borrow the text.
std::vector<std::string_view> splitAt(std::string_view text, char separator);

}  // namespace rdv
