#include "player/window/captions.h"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/codecs.h"
#include "platform/text.h"

namespace rdv::player {

std::string positionText(Playback& playback) {
  const FramePosition& position = playback.transport().position();
  return fmt::format("frame {}  {} / {}", position.frame, timeText(position.start),
                     timeText(playback.frameTable().extent().end));
}

std::string bookmarkText(const std::vector<Bookmark>& bookmarks, Nanoseconds time) {
  std::string texts;
  for (const Bookmark& bookmark : std::ranges::equal_range(bookmarks, time, {}, &Bookmark::time)) {
    if (texts.size() > kMaxMarkBytes) break;
    texts += (texts.empty() ? "" : " / ") + bookmark.text;
  }
  return timeText(time) + "  " + texts;
}

std::string audioText(const Track* track, const UiState& ui) {
  if (track == nullptr) return "No audio";
  const auto title = std::ranges::find(track->tags, "title", &Tags::value_type::first);
  return fmt::format("{}{}, {}", title == track->tags.end() ? "" : printable(title->second) + ", ",
                     printable(track->codec), ui.muted ? "muted" : fmt::format("volume {}%", ui.volume));
}

std::string subtitleTrackText(const Track* track) {
  if (track == nullptr) return "Subtitles off";
  std::string text = "Subtitles: ";
  for (const char* tag : {"title", "language"}) {
    if (const std::string* value = findValue(track->tags, tag)) text += printable(*value) + ", ";
  }
  return text + printable(track->codec);
}

std::string liveText(Playback& playback) {
  if (!playback.isLive()) return "";
  const Transport& transport = playback.transport();
  const int64_t behind = std::max<int64_t>((playback.frameTable().extent().end - transport.target()) / kOneSecond, 0);
  if (transport.following() || (behind == 0 && !transport.paused())) return std::string(kLiveText);
  return formatDuration(static_cast<double>(behind)) + " behind";
}

Rows statisticsRows(Playback& playback, const UiState& ui, const std::string& renderer, size_t uploadedBytes) {
  const Transport& transport = playback.transport();
  const CachedPicture& picture = *transport.picture();
  const FramePosition& position = transport.position();
  const PictureFormat& format = picture.video->format;
  const Extent extent = playback.frameTable().extent();
  Rows rows{
      {"Video", fmt::format("{}x{} {}, {}", format.width, format.height, printable(format.layout.name),
                            codecName(picture.codec))},
      {"Frame", fmt::format("{} of {}{}{}", position.frame, extent.frames, extent.ended ? "" : " so far",
                            position.frame == position.picture ? "" : fmt::format(", repeats {}", position.picture))},
      {"Time",
       fmt::format("{} of {}, at {:.3g}x", timeText(position.start), timeText(extent.end), transport.clock().speed())},
      {"Decoding", picture.device ? deviceName(picture.device) + ", straight into the texture"
                                  : fmt::format("cpu, {} uploaded", formatByteCount(uploadedBytes))},
      {"Drawing", fmt::format("{}, zoom {:.0f}%", renderer, 100 * ui.view.scale())},
      {"Pictures", fmt::format("{} shown, {} dropped", transport.progress().pictures, transport.progress().dropped)},
      {"Audio", audioText(playback.audioTrack(), ui)},
  };
  if (int64_t taken = 0;
      picture.wallClock &&
      !__builtin_add_overflow(*picture.wallClock, position.start / kNanosecondsPerMicrosecond, &taken)) {
    rows.emplace_back("Recorded", formatUtc(taken));
  }
  // Without a pointer, a point far outside the picture stands in for it.
  const Point place = ui.view.pictureAt(ui.pointer.value_or(Point{-1e9, 0}));
  if (const Size size = rotatedSize(*picture.video);
      place.x >= 0 && place.y >= 0 && place.x < size.width && place.y < size.height) {
    rows.emplace_back("Pointer", fmt::format("{}, {}", static_cast<int>(place.x), static_cast<int>(place.y)));
  }
  return rows;
}

}  // namespace rdv::player
