#pragma once

#include <string>
#include <vector>

namespace rdv {

// The numbers of the files that match a pattern such as "shots/f%05d.png", in rising order.
std::vector<int> imageNumbers(const std::string& pattern);

}  // namespace rdv
