// An edit that the user has chosen in the window. The player does not know rdvenc's flags, so its caller words the
// command.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/picture/region.h"

namespace rdv::player {

enum class EditKind : uint8_t { kCut, kKeep, kCrop, kMask };

struct Edit {
  EditKind kind = EditKind::kCut;
  std::string input;  // Both paths are absolute, so neither can be taken for a flag.
  std::string output;
  std::string in;  // Both times are as the window shows them. An empty one stands for that end of the recording.
  std::string out;
  Region region;
};

using EditWording = std::function<std::string(const Edit&)>;

}  // namespace rdv::player
