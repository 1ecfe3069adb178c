#pragma once

#include "core/error.h"

namespace rdv::embed {

// Checks what a caller has passed. Throws ErrorKind::kUsage with that cause unless the condition holds.
inline void require(bool holds, const char* cause) {
  if (!holds) throw Error(ErrorKind::kUsage, cause);
}

}  // namespace rdv::embed
