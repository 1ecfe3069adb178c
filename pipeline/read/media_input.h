#pragma once

#include <memory>
#include <string>

#include "pipeline/read/input.h"

// Implements Input for everything that FFmpeg reads. Jobs reach it through openInput, except for the verification of an
// export, which knows that its file is not an .rdv file.
namespace rdv {

// The input is decoded from its start, whatever the selection. If a range of frame numbers must also cut chapters or
// timecodes, this function first decodes as far as the end of that range to learn its times.
std::unique_ptr<Input> openMedia(const std::string& path, const InputOptions& options, const Context& context);

}  // namespace rdv
