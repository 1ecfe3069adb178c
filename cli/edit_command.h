// Words the rdvenc command for an edit that was chosen in rdvplay's window.
#pragma once

#include <string>

#include "player/edit/edit.h"

namespace rdv::cli {

// Returns a line for a shell. It holds only printable characters, whatever the names of the files hold.
std::string editCommand(const player::Edit& edit);

}  // namespace rdv::cli
