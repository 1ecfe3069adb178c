// Takes over FFmpeg's log, of which there is one for the whole process. A message goes to the thread's DemuxerListener
// or to the ErrorWatch of the context that logged it. The commands can also have all messages printed.

#pragma once

#include <string>

namespace rdv {

// Chooses whether FFmpeg's messages are printed to standard error. By default they are not.
void showMediaLog(bool show);

// Returns the version of the FFmpeg in use, such as "FFmpeg 5.1.6".
std::string mediaLibraryVersion();

namespace av {

// Installs rdv's log callback, so that FFmpeg stops printing. Call it before anything that may log.
void captureLog();

}  // namespace av

}  // namespace rdv
