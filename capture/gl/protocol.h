#pragma once

// How rdvrec and its hook in an OpenGL program work together. The hook takes a lock, so that one process is recorded
// at a time, connects to a socket, and writes an .rdv stream whose times are those of the monotonic clock. Each byte
// that comes back asks for a key frame.
namespace rdv::capture::gl {

// Variables of the environment.
inline constexpr const char* kFolderVariable = "RDV_GL_FOLDER";
inline constexpr const char* kOptionsVariable = "RDV_GL_OPTIONS";  // for rdv_writer_open, with spaces between
inline constexpr const char* kPeriodVariable = "RDV_GL_PERIOD";    // the least time between swaps, in ns

// Files in that folder.
inline constexpr const char* kLock = "/lock";
inline constexpr const char* kSocket = "/socket";
inline constexpr const char* kLibrary = "/librdv.so";
inline constexpr const char* kHook = "/hook.so";
inline constexpr const char* kFailure = "/failure";  // the hook's message, if it has given up
inline constexpr const char* kDevice = "/device";    // on which it encodes

inline constexpr int kTicksPerSecond = 1000;

}  // namespace rdv::capture::gl
