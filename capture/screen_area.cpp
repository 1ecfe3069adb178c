#include "capture/screen_area.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/advice.h"
#include "core/error.h"
#include "core/picture/region_text.h"

namespace rdv::capture {
namespace {

// A monitor is away for a moment when its mode changes or its cable is plugged in again.
constexpr std::chrono::seconds kMaxAbsence{5};

std::string monitorName(const std::vector<ListedTarget>& monitors, const std::string& nameOrNumber) {
  if (std::ranges::find(monitors, nameOrNumber, &ListedTarget::name) != monitors.end()) return nameOrNumber;
  for (size_t i = 0; i < monitors.size(); ++i) {
    if (std::to_string(i) == nameOrNumber) return monitors[i].name;
  }
  throw Error(ErrorKind::kFailed, fmt::format("has no monitor '{}'", nameOrNumber) + advise(Advice::kListMonitors));
}

}  // namespace

ScreenArea::ScreenArea(const std::optional<std::string>& monitor, const std::optional<Region>& region,
                       const std::vector<ListedTarget>& monitors)
    : region_(region) {
  if (monitor) monitor_ = monitorName(monitors, *monitor);
}

std::optional<Region> ScreenArea::locate(const Region& screen, const std::vector<ListedTarget>& monitors) {
  Region wanted = region_.value_or(screen);
  if (monitor_) {
    const auto found = std::ranges::find(monitors, *monitor_, &ListedTarget::name);
    wanted = found == monitors.end() ? Region{} : found->region;
  }
  const Region area = intersection(wanted, screen);
  if (!isEmpty(area) && (located_ || !region_ || area == wanted)) {
    awaySince_.reset();
    located_ = true;
    return area;
  }
  const auto now = std::chrono::steady_clock::now();
  if (!awaySince_) awaySince_ = now;
  if (located_ && now - *awaySince_ < kMaxAbsence) return std::nullopt;
  if (monitor_) throw Error(ErrorKind::kFailed, fmt::format("the monitor '{}' has gone away", *monitor_));
  if (!region_) throw Error(ErrorKind::kFailed, "the desktop has no monitor");
  throw Error(ErrorKind::kFailed, fmt::format("the region {} is not within the screen of {}x{}", regionText(wanted),
                                              screen.width, screen.height));
}

}  // namespace rdv::capture
