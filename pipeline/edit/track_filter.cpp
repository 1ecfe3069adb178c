#include "pipeline/edit/track_filter.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.h"
#include "core/track/side_data_names.h"

namespace rdv {

std::vector<bool> TrackFilter::choose(const std::vector<Track>& tracks) const {
  std::vector<bool> chosen;
  size_t audioTracks = 0;
  for (const Track& track : tracks) {
    const bool isAudio = track.kind == TrackKind::kAudio;
    if (isAudio) ++audioTracks;
    chosen.push_back(keeps(track) && (!isAudio || audioTrack == 0 || audioTrack == audioTracks));
  }
  if (audioTrack <= audioTracks) return chosen;
  throw Error(ErrorKind::kUsage,
              audioTracks == 0 ? "has no sound"
                               : fmt::format("has no audio track {}, only {}", audioTrack, listAudioTracks(tracks)));
}

std::string listAudioTracks(const std::vector<Track>& tracks) {
  std::vector<std::string> entries;
  for (const Track& track : tracks) {
    if (track.kind != TrackKind::kAudio) continue;
    std::vector<std::string> facts{track.codec, parameterOf(track, parameter::kChannelLayout)};
    if (const std::string* language = findValue(track.tags, "language")) facts.push_back(*language);
    if (const std::string* title = findValue(track.tags, "title")) facts.push_back('"' + *title + '"');
    std::erase_if(facts, [](const std::string& fact) { return fact.empty() || fact == "und"; });
    entries.push_back(fmt::format("{} ({})", entries.size() + 1, fmt::join(facts, ", ")));
  }
  return fmt::format("{}", fmt::join(entries, ", "));
}

}  // namespace rdv
