#pragma once

#include <string>
#include <utility>
#include <vector>

namespace rdv::player {

// The window's keys, and what each does.
std::vector<std::pair<std::string, std::string>> keyHelp();

}  // namespace rdv::player
