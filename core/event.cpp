#include "core/event.h"

#include <array>

namespace rdv {

std::string_view eventTypeName(EventType type) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"move", "button_down", "button_up", "wheel", "key_down", "key_up", "key_repeat", "mark"});
  return kNames.at(static_cast<size_t>(type));
}

std::string buttonName(uint32_t button) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"", "left", "middle", "right", "", "", "", "", "back", "forward"});
  return button < kNames.size() && !kNames[button].empty() ? std::string(kNames[button]) : std::to_string(button);
}

}  // namespace rdv
