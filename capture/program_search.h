#pragma once

#include <string>

namespace rdv::capture {

// The error number that starting this program through PATH would give, as far as the files tell; otherwise 0.
int whyNotRunnable(const std::string& name);

}  // namespace rdv::capture
