#pragma once

#include <cstdint>
#include <string>

namespace rdv {

enum class FileContent : uint8_t {
  kVideo,
  kStillImage,
  kSound,  // with or without cover art
  kText,   // subtitles too
  kPlaylist,
  kUnknown,  // it cannot be read, or is in no format that FFmpeg is sure of
};

// Tells what a regular file holds from its headers. It opens no other file, and decodes nothing.
FileContent contentOf(const std::string& path);

// Whether a regular file only names the files that hold its video. It reads less than `contentOf`.
bool isPlaylistFile(const std::string& path);

}  // namespace rdv
