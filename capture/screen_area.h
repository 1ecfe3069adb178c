// Describes the monitors and windows of a desktop, and follows the part of it that is captured. All back ends share it.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/picture/region.h"

namespace rdv::capture {

// A monitor or a window that can be captured.
struct ListedTarget {
  std::string name;     // a monitor's name or a window's title
  uint32_t window = 0;  // 0 for a monitor
  Region region;        // on the screen
};

struct Listing {
  Region screen;
  std::vector<ListedTarget> monitors;
  std::vector<ListedTarget> windows;
  std::string note;  // tells the user about what the lists cannot show
};

// Follows a monitor, a region or, without either, the whole screen, while the screen's layout changes.
class ScreenArea {
 public:
  // `monitor` is a name or a number among `monitors`. Throws ErrorKind::kFailed if there is no such monitor.
  ScreenArea(const std::optional<std::string>& monitor, const std::optional<Region>& region,
             const std::vector<ListedTarget>& monitors);

  // Returns the part of the screen to capture. A region must lie wholly on the screen at first, and is clipped later.
  // Returns nothing while the area is away, and throws ErrorKind::kFailed if it stays away.
  std::optional<Region> locate(const Region& screen, const std::vector<ListedTarget>& monitors);
  // Returns whether `locate` must be called again even if nothing changes.
  [[nodiscard]] bool isAway() const { return awaySince_.has_value(); }
  // Returns the monitor's name. The numbers shift when a monitor goes away, so only the name is kept.
  [[nodiscard]] const std::optional<std::string>& monitor() const { return monitor_; }

 private:
  std::optional<std::string> monitor_;
  std::optional<Region> region_;
  bool located_ = false;  // `locate` has succeeded at least once.
  std::optional<std::chrono::steady_clock::time_point> awaySince_;
};

}  // namespace rdv::capture
