// Names the ways to capture a screen, and tells which of them this build has. Every tool uses it for --version, so it
// must not refer to the back ends' code: only the programs that do are linked to the back ends' libraries.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace rdv::capture {

enum class Backend : uint8_t {
  kX11,
  kPortal,   // the desktop's ScreenCast portal with PipeWire, as on GNOME and KDE
  kWlroots,  // the screen-copy protocol of compositors such as sway
};

inline constexpr std::array kBackends{Backend::kX11, Backend::kPortal, Backend::kWlroots};

std::string_view backendName(Backend backend);
bool isBuilt(Backend backend);

}  // namespace rdv::capture
