// Classifies a file by its headers. The commands use it to pick the videos out of a folder, and the encode job to
// recognise a playlist.

#pragma once

#include <cstdint>
#include <string>

namespace rdv {

enum class FileContent : uint8_t {
  kVideo,
  kStillImage,
  kSound,  // with or without cover art
  kText,   // including subtitles
  kPlaylist,
  kUnknown,  // it cannot be read, or is in no format that FFmpeg is sure of
};

// Returns what a regular file holds. It opens no other file, and decodes nothing.
FileContent probeFileContent(const std::string& path);

// Returns whether a regular file only names the files that hold its video. It reads less than `probeFileContent`.
bool isPlaylistFile(const std::string& path);

}  // namespace rdv
