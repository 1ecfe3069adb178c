// The protocol between rdvrec (channel.h) and the hook that it preloads into an OpenGL program (hook/recorder.h).
//
// rdvrec makes a temporary folder and names it in the environment. The hook takes a lock there, so that one process is
// recorded at a time. It then connects to a Unix socket and writes an .rdv stream whose times are those of the
// monotonic clock. Each byte that rdvrec sends back asks for a key frame.
#pragma once

namespace rdv::capture::gl {

// The environment variables that rdvrec sets.
inline constexpr const char* kFolderVariable = "RDV_GL_FOLDER";
inline constexpr const char* kOptionsVariable = "RDV_GL_OPTIONS";  // for rdv_writer_open, separated by spaces
inline constexpr const char* kPeriodVariable = "RDV_GL_PERIOD";    // the shortest time between swaps, in ns

// The files in the folder.
inline constexpr const char* kLock = "/lock";
inline constexpr const char* kSocket = "/socket";
inline constexpr const char* kLibrary = "/librdv.so";  // a link to the librdv that belongs to this rdvrec
inline constexpr const char* kHook = "/hook.so";       // a link to the hook, used if LD_PRELOAD cannot name its path
inline constexpr const char* kFailure = "/failure";    // the hook's message, if it has given up
inline constexpr const char* kDevice = "/device";      // the name of the device on which the hook encodes

// The time base of the stream.
inline constexpr int kTicksPerSecond = 1000;

}  // namespace rdv::capture::gl
