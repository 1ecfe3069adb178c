#include "media/input/demux/input_format.h"

#include <algorithm>
#include <filesystem>
#include <span>

#include "media/input/demux/probe_deadline.h"

namespace rdv {

FormatGuess guessFormat(const InputFile& file, const std::string& path, unsigned maxBytes) {
  constexpr unsigned kFirstPipeBytes = 2048;
  // Only the extension may guide the guess: a "%d" in the name would make it an image sequence.
  const std::string name = "input" + std::filesystem::path(path).extension().string();
  ProbeDeadline deadline;
  for (unsigned bytes = file.size() ? maxBytes : kFirstPipeBytes;; bytes *= 2) {
    const AVInputFormat* format = nullptr;
    const int score = av_probe_input_buffer2(file.io(), &format, name.c_str(), nullptr, 0, bytes);
    // The wait for the writer's first bytes does not count.
    if (bytes == kFirstPipeBytes) deadline.start();
    if (score > AVPROBE_SCORE_RETRY || bytes >= maxBytes || (deadline.passed() && score > 1)) {
      return score < 0 ? FormatGuess{} : FormatGuess{format, score};
    }
  }
}

bool isPlaylist(const AVInputFormat& format) {
  constexpr auto kPlaylists = std::to_array<std::string_view>({"concat", "dash", "hls", "imf"});
  return std::ranges::count(kPlaylists, format.name) > 0;
}

AVStream* findMainVideo(const AVFormatContext& container) {
  const std::span streams(container.streams, container.nb_streams);
  const auto found = std::ranges::find_if(streams, [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
  });
  return found == streams.end() ? nullptr : *found;
}

}  // namespace rdv
