#pragma once

#include <string>

#include "media/ffmpeg/av.h"
#include "media/input/demux/input_file.h"

namespace rdv {

struct FormatGuess {
  const AVInputFormat* format = nullptr;  // null if FFmpeg knows none that fits
  int score = 0;                          // up to AVPROBE_SCORE_MAX
};

inline constexpr unsigned kMaxProbeBytes = 1 << 20;

// Guesses from the start of the input and the extension of `path`. A slow pipe makes do with a weak guess.
FormatGuess guessFormat(const InputFile& file, const std::string& path, unsigned maxBytes = kMaxProbeBytes);

// Whether inputs of this format only name the files that hold their video.
bool isPlaylist(const AVInputFormat& format);

// Returns the first video stream that is not cover art, or null.
AVStream* mainVideoOf(const AVFormatContext& container);

}  // namespace rdv
