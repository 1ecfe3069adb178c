#include "player/keys.h"

namespace rdv::player {

std::vector<std::pair<std::string, std::string>> keyHelp() {
  return {
      {"Space", "pause"},
      {"Left Right", "5 s back, forward; with Shift 1 s"},
      {"Down Up", "60 s back, forward"},
      {"Home End", "first, last frame; End returns to live"},
      {", .", "a frame back, forward"},
      {"< >", "a change back, forward"},
      {"PgUp PgDn", "previous, next mark"},
      {"b", "list the marks"},
      {"n", "jump over the next idle stretch"},
      {"z", "skip all idle stretches"},
      {"[ ] Backspace", "slower, faster, normal speed"},
      {"l", "loop"},
      {"f", "full screen"},
      {"1 0", "one pixel to one pixel; fit"},
      {"Wheel + -", "zoom; drag to pan"},
      {"d", "show what changed"},
      {"k", "show clicks and keys"},
      {"s", "save the frame as a PNG"},
      {"m / *", "mute, quieter, louder"},
      {"a", "next audio track"},
      {"j", "next subtitles, or none"},
      {"I O", "set the in, out point"},
      {"Right drag", "select a rectangle; or drag with Shift"},
      {"x y", "copy the command to cut, keep"},
      {"c h", "copy the command to crop, mask"},
      {"u", "clear the selection"},
      {"i", "statistics"},
      {"?", "these keys"},
      {"q", "quit"},
  };
}

}  // namespace rdv::player
