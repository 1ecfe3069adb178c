#pragma once

namespace rdv {

// In pixels of the full picture.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool operator==(const Region&) const = default;
};

}  // namespace rdv
