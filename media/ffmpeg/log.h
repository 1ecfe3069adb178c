#pragma once

#include <string>

namespace rdv {

// FFmpeg's messages are hidden unless this sends them to standard error. FFmpeg has one log for the whole process.
void showMediaLog(bool show);

// Such as "FFmpeg 5.1.6".
std::string mediaLibraryVersion();

namespace av {

void captureLog();

}  // namespace av

}  // namespace rdv
