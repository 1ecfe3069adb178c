#pragma once

#include "core/descriptor.h"

namespace rdv {

// Makes a private file without a name in the system's temporary folder. It vanishes when it is closed.
Descriptor makeTemporaryFile();

}  // namespace rdv
