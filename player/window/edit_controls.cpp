#include "player/window/edit_controls.h"

#include <string_view>

#include "pipeline/edit/picture_edit.h"
#include "player/sdl.h"

namespace rdv::player {
namespace {

constexpr std::chrono::seconds kCommandTime{6};
constexpr std::chrono::seconds kAdviceTime{3};
constexpr std::string_view kEditCharacters = "xych";  // in the order of EditKind

}  // namespace

bool EditControls::onCharacter(char character, TimePoint now) {
  const Transport& transport = playback_.transport();
  if (!transport.picture()) return false;
  const Rational timeBase = playback_.firstVideo().timeBase;
  if (const size_t kind = kEditCharacters.find(character); kind != std::string_view::npos) {
    copyCommand(static_cast<EditKind>(kind), now);
  } else if (character == 'I') {
    ui_.selection.setIn(transport.position(), timeBase);
  } else if (character == 'O') {
    if (!ui_.selection.setOut(transport.position(), timeBase, playback_.frameTable()))
      ui_.showMessage("The next frame has not been read yet. Try again in a moment.", now, kAdviceTime);
  } else if (character == 'u') {
    ui_.selection = {};
    ui_.messageUntil = now;
  } else {
    return false;
  }
  return true;
}

void EditControls::copyCommand(EditKind kind, TimePoint now) {
  const auto advise = [&](const std::string& text) { ui_.showMessage(text, now, kAdviceTime); };
  const std::optional<std::string>& file = playback_.file();
  if (!file) return advise("A pipe or a live stream has no file to edit");
  if (!ui_.selection.allows(kind)) {
    return advise(kind == EditKind::kCut || kind == EditKind::kKeep ? "First set an in or out point with I or O"
                                                                    : "First drag a rectangle with the right button");
  }
  const std::string command = wording_(ui_.selection.toEdit(kind, *file));
  const bool copied = SDL_SetClipboardText(command.c_str()) == 0;
  ui_.showMessage((copied ? "Copied: " : "The clipboard refused: ") + command, now, kCommandTime);
}

void EditControls::startDrag(Point point) {
  anchor_ = ui_.view.storedAt(point);
  ui_.selection.region.reset();
}

void EditControls::dragTo(Point point) {
  const std::shared_ptr<const CachedPicture>& picture = playback_.transport().picture();
  if (!picture) return;
  const Region touched = ui_.view.pixelsBetween(anchor_, ui_.view.storedAt(point));
  ui_.selection.region.reset();
  if (!isEmpty(touched)) ui_.selection.region = coveringSamples(touched, picture->video->format);
}

}  // namespace rdv::player
