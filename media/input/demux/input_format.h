// Detects an input's container format and finds its main video stream, for SourceDemuxer and for the probes of
// file_content.h.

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

// Guesses the format from the start of the input and the extension of `path`. A pipe is probed with twice as many bytes
// each time, and a weak guess is accepted once the ProbeDeadline has passed.
FormatGuess guessFormat(const InputFile& file, const std::string& path, unsigned maxBytes = kMaxProbeBytes);

// Returns whether inputs of this format only name the files that hold their video.
bool isPlaylist(const AVInputFormat& format);

// Returns the first video stream that is neither cover art nor a track of thumbnails, or null.
AVStream* findMainVideo(const AVFormatContext& container);

}  // namespace rdv
