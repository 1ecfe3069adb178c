#include "capture/backend.h"

namespace rdv::capture {

std::string_view backendName(Backend backend) {
  constexpr std::array<std::string_view, kBackends.size()> kNames{"x11", "portal", "wlroots"};
  return kNames.at(static_cast<size_t>(backend));
}

bool isBuilt(Backend backend) {
  constexpr std::array<bool, kBackends.size()> kBuilt{true, RDV_HAS_PORTAL != 0, RDV_HAS_WLROOTS != 0};
  return kBuilt.at(static_cast<size_t>(backend));
}

}  // namespace rdv::capture
