#include "player/window/captions.h"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/codecs.h"
#include "platform/text.h"

namespace rdv::player {

// Rounded up, so that a frame's time, given to --at or --from, means that frame and not the one before.
std::string timeText(Nanoseconds time) {
  time += kMillisecond - 1;
  const int64_t seconds = time / kSecond;
  const std::string rest = fmt::format("{:02}.{:03}", seconds % 60, time % kSecond / kMillisecond);
  if (seconds < 3600) return fmt::format("{}:{}", seconds / 60, rest);
  return fmt::format("{}:{:02}:{}", seconds / 3600, seconds / 60 % 60, rest);
}

std::string positionText(Playback& playback) {
  const FramePosition& spot = playback.transport().spot();
  return fmt::format("frame {}  {} / {}", spot.frame, timeText(spot.start),
                     timeText(playback.frameTable().extent().end));
}

std::string audioText(const Track* track, const Panel& panel) {
  if (track == nullptr) return "No audio";
  const auto title = std::ranges::find(track->tags, "title", &Tags::value_type::first);
  return fmt::format("{}{}, {}", title == track->tags.end() ? "" : printable(title->second) + ", ",
                     printable(track->codec), panel.muted ? "muted" : fmt::format("volume {}%", panel.volume));
}

Rows statisticsOf(Playback& playback, const Panel& panel, const std::string& renderer, size_t uploadedBytes) {
  const Transport& transport = playback.transport();
  const CachedPicture& shot = *transport.shot();
  const FramePosition& spot = transport.spot();
  const PictureFormat& format = shot.video->format;
  const Extent extent = playback.frameTable().extent();
  Rows rows{
      {"Video",
       fmt::format("{}x{} {}, {}", format.width, format.height, printable(format.layout.name), codecName(shot.codec))},
      {"Frame", fmt::format("{} of {}{}{}", spot.frame, extent.frames, extent.ended ? "" : " so far",
                            spot.frame == spot.picture ? "" : fmt::format(", repeats {}", spot.picture))},
      {"Time",
       fmt::format("{} of {}, at {:.3g}x", timeText(spot.start), timeText(extent.end), transport.clock().speed())},
      {"Decoding", shot.device ? deviceName(shot.device) + ", straight into the texture"
                               : fmt::format("cpu, {} uploaded", sizeText(uploadedBytes))},
      {"Drawing", fmt::format("{}, zoom {:.0f}%", renderer, 100 * panel.view.scale())},
      {"Pictures", fmt::format("{} shown, {} dropped", transport.progress().pictures, transport.progress().dropped)},
      {"Audio", audioText(playback.audioTrack(), panel)},
  };
  if (int64_t taken = 0;
      shot.wallClock && !__builtin_add_overflow(*shot.wallClock, spot.start / kNanosecondsPerMicrosecond, &taken)) {
    rows.emplace_back("Recorded", utcText(taken));
  }
  const Point place = panel.view.pictureAt(panel.pointer.value_or(Point{-1e9, 0}));
  if (const Size size = turnedSize(*shot.video);
      place.x >= 0 && place.y >= 0 && place.x < size.width && place.y < size.height) {
    rows.emplace_back("Pointer", fmt::format("{}, {}", static_cast<int>(place.x), static_cast<int>(place.y)));
  }
  return rows;
}

}  // namespace rdv::player
