// The list of the window's keys, for the help of rdvplay and for the overlay. window/controls.cpp handles them.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace rdv::player {

// Returns pairs of keys and what they do.
std::vector<std::pair<std::string, std::string>> keyHelp();

}  // namespace rdv::player
