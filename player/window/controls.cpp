#include "player/window/controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "player/window/buttons.h"
#include "player/window/captions.h"

namespace rdv::player {
namespace {

using std::chrono::milliseconds;

// These say how long the timeline shows after a seek, after the mouse has moved and after a key for edits, and how long
// the name of a saved still shows.
constexpr milliseconds kTimelineAfterSeek{700};
constexpr milliseconds kTimelineAfterMotion{1500};
constexpr milliseconds kTimelineAfterEdit{3000};
constexpr milliseconds kSavedMessageTime{3000};
constexpr milliseconds kBookmarkMessageTime{2000};
// While playing, a jump backwards passes over a bookmark that lies less than this behind, in real time. Otherwise a
// second jump would only return to where the first one led.
constexpr double kJustPassed = 700 * kOneMillisecond;
constexpr ptrdiff_t kRowsPerWheelStep = 3;
constexpr Uint32 kIgnoreMotionMilliseconds = 50;
constexpr int kVolumeStep = 10;  // in per cent
constexpr int kMaxVolume = 200;
constexpr auto kSpeeds = std::to_array<double>(
    {kSlowestSpeed, 1.0 / 32, 1.0 / 16, 1.0 / 8, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 8, 16, 32, kFastestSpeed});

std::string onOrOff(std::string_view what, bool on) { return fmt::format("{} {}", what, on ? "on" : "off"); }

}  // namespace

void Controls::handle(const SDL_Event& event, TimePoint now) {
  now_ = now;
  switch (event.type) {
    case SDL_QUIT:
      quitting_ = true;
      break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      shiftHeld_ = (event.key.keysym.mod & KMOD_SHIFT) != 0;
      if (event.type == SDL_KEYDOWN) onKey(event.key.keysym);
      break;
    case SDL_TEXTINPUT:  // Unlike key codes, text follows the keyboard's layout.
      for (const char character : std::string_view(event.text.text)) onCharacter(character);
      break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      onButton(event.button);
      break;
    case SDL_MOUSEMOTION:
      onMotion(event.motion);
      break;
    case SDL_MOUSEWHEEL:
      onWheel(event.wheel);
      break;
    case SDL_WINDOWEVENT:
      onWindow(event.window);
      break;
    default:
      break;
  }
}

void Controls::onWindow(const SDL_WindowEvent& window) {
  if (window.event == SDL_WINDOWEVENT_LEAVE && !ui_.scrubbing) ui_.pointer.reset();
  if (window.event == SDL_WINDOWEVENT_SHOWN || window.event == SDL_WINDOWEVENT_SIZE_CHANGED)
    placedAt_ = window.timestamp;
}

Point Controls::pointerOrMiddle() const {
  const Size size = window_.size();
  return ui_.pointer.value_or(Point{size.width / 2.0, size.height / 2.0});
}

void Controls::seekBy(Nanoseconds time) {
  playback_.transport().seekBy(time);
  showTimeline(kTimelineAfterSeek);
}

const std::vector<Bookmark>& Controls::updateList() {
  const std::vector<Bookmark>& bookmarks = playback_.annotations().bookmarks();
  ui_.bookmarkList.update(window_.size(), window_.density(), bookmarks, playback_.transport().target());
  return bookmarks;
}

void Controls::jumpTo(const Bookmark& bookmark) {
  Transport& transport = playback_.transport();
  bookmark.frame ? transport.seekToFrame(*bookmark.frame, bookmark.time) : transport.seekTo(bookmark.time);
}

void Controls::stepBookmark(bool forwards) {
  const Transport& transport = playback_.transport();
  const std::vector<Bookmark>& bookmarks = playback_.annotations().bookmarks();
  const bool resting = transport.paused() || transport.atEnd();
  const Nanoseconds back = resting ? 1 : std::llround(kJustPassed * transport.clock().speed());
  const ptrdiff_t index =
      forwards ? bookmarkAt(bookmarks, transport.target()) + 1 : bookmarkAt(bookmarks, transport.target() - back);
  if (index < 0 || index >= std::ssize(bookmarks))
    return ui_.showMessage(forwards ? "No mark follows" : "No mark comes before", now_);
  jumpTo(bookmarks[index]);
  showTimeline(kTimelineAfterSeek);
  // An open list shows the text already.
  ui_.showMessage(bookmarkText(bookmarks, bookmarks[index].time), now_,
                  ui_.bookmarkList.isOpen() ? milliseconds(0) : kBookmarkMessageTime);
}

void Controls::toggleInput() {
  if (!playback_.annotations().hasInput()) return ui_.showMessage("The recording has no clicks or keys", now_);
  ui_.showsInput = !ui_.showsInput;
  ui_.showMessage(onOrOff("Clicks and keys", ui_.showsInput), now_);
}

void Controls::nextSubtitles() {
  Subtitles& subtitles = playback_.subtitles();
  subtitles.nextTrack();
  ui_.showMessage(subtitles.empty() ? "The recording has no text subtitles" : subtitleTrackText(subtitles.track()),
                  now_);
}

void Controls::changeSpeed(double speed) {
  playback_.transport().setSpeed(speed);
  ui_.showMessage(fmt::format("Speed {:.3g}x", speed), now_);
}

void Controls::onKey(const SDL_Keysym& key) {
  const Nanoseconds step = shiftHeld_ ? kOneSecond : 5 * kOneSecond;
  const Nanoseconds duration = playback_.frameTable().extent().end;
  switch (key.sym) {
    case SDLK_LEFT:
      return seekBy(-step);
    case SDLK_RIGHT:
      return seekBy(step);
    case SDLK_DOWN:
      return seekBy(-60 * kOneSecond);
    case SDLK_UP:
      return seekBy(60 * kOneSecond);
    case SDLK_HOME:
      return seekBy(-duration);
    case SDLK_END:
      if (playback_.isLive()) playback_.transport().setPaused(false);
      return seekBy(duration);
    case SDLK_PAGEUP:
    case SDLK_PAGEDOWN:
      return stepBookmark(key.sym == SDLK_PAGEDOWN);
    case SDLK_BACKSPACE:
      return onCharacter('\b');
    case SDLK_ESCAPE:
      if (std::exchange(ui_.helpPage, 0) != 0) return;
      return ui_.bookmarkList.isOpen() ? ui_.bookmarkList.setOpen(false) : window_.setFullscreen(false);
    default:
      return;
  }
}

bool Controls::onTransportCharacter(char character) {
  Transport& transport = playback_.transport();
  const double speed = transport.clock().speed();
  switch (character) {
    case ' ':
    case 'p':
      transport.togglePause();
      return true;
    case ',':
    case '.':
      transport.step(character == '.' ? 1 : -1);
      return true;
    case '<':
    case '>':
      transport.stepChanges(character == '>' ? 1 : -1);
      return true;
    case 'n':
      transport.jumpIdle() ? showTimeline(kTimelineAfterSeek) : ui_.showMessage("No idle stretch follows", now_);
      return true;
    case 'z':
      transport.setSkipsIdle(!transport.skipsIdle());
      ui_.showMessage(onOrOff("Skipping idle stretches", transport.skipsIdle()), now_);
      return true;
    case '[':
      changeSpeed(*(std::ranges::lower_bound(kSpeeds.begin() + 1, kSpeeds.end(), speed) - 1));
      return true;
    case ']':
      changeSpeed(*std::ranges::upper_bound(kSpeeds.begin(), kSpeeds.end() - 1, speed));
      return true;
    case '\b':
      changeSpeed(1);
      return true;
    case 'l':
      transport.setLoop(!transport.loops());
      ui_.showMessage(onOrOff("Loop", transport.loops()), now_);
      return true;
    default:
      return false;
  }
}

bool Controls::onSoundCharacter(char character) {
  if (std::string_view("m/*a#").find(character) == std::string_view::npos) return false;
  if (character == 'm') ui_.muted = !ui_.muted;
  if (character == '/') ui_.volume = std::max(ui_.volume - kVolumeStep, 0);
  if (character == '*') ui_.volume = std::min(ui_.volume + kVolumeStep, kMaxVolume);
  if (character == 'a' || character == '#') playback_.nextAudioTrack();
  const float level = ui_.muted ? 0 : static_cast<float>(ui_.volume) / 100;
  playback_.setVolume(level * level);  // The square makes the steps sound about equal.
  ui_.showMessage(audioText(playback_.audioTrack(), ui_), now_);
  return true;
}

void Controls::onCharacter(char character) {
  if (onTransportCharacter(character) || onSoundCharacter(character)) return;
  if (edits_.onCharacter(character, now_)) return showTimeline(kTimelineAfterEdit);
  switch (character) {
    case 'j':
      return nextSubtitles();
    case 'f':
      return window_.setFullscreen(!window_.fullscreen());
    case '1':
      return ui_.view.oneToOne(pointerOrMiddle());
    case '0':
      return ui_.view.fit();
    case '+':
    case '=':
    case '-':
      return ui_.view.zoom(character == '-' ? -1 : 1, pointerOrMiddle());
    case 's':
      return ui_.showMessage(saveStill_(), now_, kSavedMessageTime);
    case 'b':
      return ui_.bookmarkList.setOpen(!ui_.bookmarkList.isOpen());
    case 'k':
      return toggleInput();
    case 'd':
      ui_.differences = !ui_.differences;
      return;
    case 'i':
      ui_.statistics = !ui_.statistics;
      return;
    case '?':
      ++ui_.helpPage;
      return;
    case 'q':
      quitting_ = true;
      return;
    default:
      return;
  }
}

void Controls::onWheel(const SDL_MouseWheelEvent& wheel) {
  updateList();
  if (ui_.pointer && ui_.bookmarkList.contains(*ui_.pointer))
    return ui_.bookmarkList.scroll(-wheel.y * kRowsPerWheelStep);
  ui_.view.zoom(wheel.y, pointerOrMiddle());
}

bool Controls::onSelectingButton(const SDL_MouseButtonEvent& button) {
  if (button.state != SDL_PRESSED) return std::exchange(ui_.selecting, false);
  const bool shifted = button.button == SDL_BUTTON_LEFT && shiftHeld_;
  if (ui_.scrubbing || panning_ || (button.button != SDL_BUTTON_RIGHT && !shifted)) return false;
  ui_.selecting = true;
  edits_.startDrag(window_.toPixels(button.x, button.y));
  return true;
}

bool Controls::clickWidget(Point point) {
  const std::vector<Button> buttons = layOutButtons(timeline(), playback_, ui_);
  if (const Button* button = buttonAt(buttons, point)) {
    onCharacter(button->character);
    return true;
  }
  const std::vector<Bookmark>& bookmarks = updateList();
  if (const std::optional<ptrdiff_t> index = ui_.bookmarkList.indexAt(point)) jumpTo(bookmarks[*index]);
  return ui_.bookmarkList.contains(point);
}

void Controls::onButton(const SDL_MouseButtonEvent& button) {
  if (onSelectingButton(button)) return showTimeline(kTimelineAfterEdit);
  if (button.button != SDL_BUTTON_LEFT) return;
  Transport& transport = playback_.transport();
  const Point point = window_.toPixels(button.x, button.y);
  const bool pressed = button.state == SDL_PRESSED;
  if (pressed && clickWidget(point)) return;
  if (std::exchange(ui_.scrubbing, pressed && timeline().seeksAt(point)) && resumeAfterScrub_)
    transport.setPaused(false);
  panning_ = pressed && !timeline().contains(point);
  if (panning_ && button.clicks == 2) window_.setFullscreen(!window_.fullscreen());
  ui_.pointer = point;
  showTimeline(kTimelineAfterMotion);
  if (!ui_.scrubbing) return;
  resumeAfterScrub_ = !transport.paused();
  transport.setPaused(true);
  const Extent extent = playback_.frameTable().extent();
  const Bookmark* near = timeline().bookmarkNear(point.x, extent, playback_.annotations().bookmarks());
  near ? jumpTo(*near) : transport.seekTo(timeline().timeAt(point.x, extent));
}

void Controls::onMotion(const SDL_MouseMotionEvent& motion) {
  const Point point = window_.toPixels(motion.x, motion.y);
  // A window that opens or grows under the pointer also gets a motion event, which must not bring up the timeline.
  if (motion.timestamp - placedAt_ < kIgnoreMotionMilliseconds && motion.state == 0) return;
  const std::optional<Point> before = std::exchange(ui_.pointer, point);
  showTimeline(kTimelineAfterMotion);
  if (ui_.scrubbing) playback_.transport().seekTo(timeline().timeAt(point.x, playback_.frameTable().extent()));
  if (ui_.selecting) edits_.dragTo(point);
  if (panning_ && before) ui_.view.pan({point.x - before->x, point.y - before->y});
}

}  // namespace rdv::player
