#include "player/window/controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "player/window/captions.h"

namespace rdv::player {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds kAfterSeek{700};
constexpr milliseconds kAfterMotion{1500};
constexpr milliseconds kForReading{3000};
constexpr Uint32 kPlacingMilliseconds = 50;
constexpr int kVolumeStep = 10;
constexpr int kLoudest = 200;
constexpr auto kSpeeds = std::to_array<double>(
    {kSlowestSpeed, 1.0 / 32, 1.0 / 16, 1.0 / 8, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4, 8, 16, 32, kFastestSpeed});

std::string onOrOff(std::string_view what, bool on) { return fmt::format("{} {}", what, on ? "on" : "off"); }

}  // namespace

void Controls::handle(const SDL_Event& event, Moment now) {
  now_ = now;
  switch (event.type) {
    case SDL_QUIT:
      quitting_ = true;
      break;
    case SDL_KEYDOWN:
      onKey(event.key.keysym);
      break;
    case SDL_TEXTINPUT:  // which follows the keyboard's layout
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
      panel_.view.zoom(event.wheel.y, pointerOrMiddle());
      break;
    case SDL_WINDOWEVENT:
      onWindow(event.window);
      break;
    default:
      break;
  }
}

void Controls::onWindow(const SDL_WindowEvent& window) {
  if (window.event == SDL_WINDOWEVENT_LEAVE && !panel_.scrubbing) panel_.pointer.reset();
  if (window.event == SDL_WINDOWEVENT_SHOWN || window.event == SDL_WINDOWEVENT_SIZE_CHANGED) placed_ = window.timestamp;
}

Point Controls::pointerOrMiddle() const {
  const Size size = window_.size();
  return panel_.pointer.value_or(Point{size.width / 2.0, size.height / 2.0});
}

void Controls::seekBy(Nanoseconds time) {
  playback_.transport().seekBy(time);
  showTimeline(kAfterSeek);
}

void Controls::changeSpeed(double speed) {
  playback_.transport().setSpeed(speed);
  panel_.say(fmt::format("Speed {:.3g}x", speed), now_);
}

void Controls::onKey(const SDL_Keysym& key) {
  const Nanoseconds small = (key.mod & KMOD_SHIFT) != 0 ? kSecond : 5 * kSecond;
  const Nanoseconds all = playback_.frameTable().extent().end;
  switch (key.sym) {
    case SDLK_LEFT:
      return seekBy(-small);
    case SDLK_RIGHT:
      return seekBy(small);
    case SDLK_DOWN:
      return seekBy(-60 * kSecond);
    case SDLK_UP:
      return seekBy(60 * kSecond);
    case SDLK_HOME:
      return seekBy(-all);
    case SDLK_END:
      return seekBy(all);
    case SDLK_BACKSPACE:
      return changeSpeed(1);
    case SDLK_ESCAPE:
      if (std::exchange(panel_.helpPage, 0) == 0) window_.setFullscreen(false);
      return;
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
      transport.jumpIdle() ? showTimeline(kAfterSeek) : panel_.say("No idle stretch follows", now_);
      return true;
    case 'z':
      transport.setSkipsIdle(!transport.skipsIdle());
      panel_.say(onOrOff("Skipping idle stretches", transport.skipsIdle()), now_);
      return true;
    case '[':
      changeSpeed(*(std::ranges::lower_bound(kSpeeds.begin() + 1, kSpeeds.end(), speed) - 1));
      return true;
    case ']':
      changeSpeed(*std::ranges::upper_bound(kSpeeds.begin(), kSpeeds.end() - 1, speed));
      return true;
    case 'l':
      transport.setLoop(!transport.loops());
      panel_.say(onOrOff("Loop", transport.loops()), now_);
      return true;
    default:
      return false;
  }
}

bool Controls::onSoundCharacter(char character) {
  if (std::string_view("m/*a#").find(character) == std::string_view::npos) return false;
  if (character == 'm') panel_.muted = !panel_.muted;
  if (character == '/') panel_.volume = std::max(panel_.volume - kVolumeStep, 0);
  if (character == '*') panel_.volume = std::min(panel_.volume + kVolumeStep, kLoudest);
  if (character == 'a' || character == '#') playback_.nextAudioTrack();
  const float level = panel_.muted ? 0 : static_cast<float>(panel_.volume) / 100;
  playback_.setVolume(level * level);  // loudness is heard on such a curve
  panel_.say(audioText(playback_.audioTrack(), panel_), now_);
  return true;
}

void Controls::onCharacter(char character) {
  if (onTransportCharacter(character) || onSoundCharacter(character)) return;
  switch (character) {
    case 'f':
      return window_.setFullscreen(!window_.fullscreen());
    case '1':
      return panel_.view.oneToOne(pointerOrMiddle());
    case '0':
      return panel_.view.fit();
    case '+':
    case '=':
    case '-':
      return panel_.view.zoom(character == '-' ? -1 : 1, pointerOrMiddle());
    case 's':
      return panel_.say(saveStill_(), now_, kForReading);
    case 'd':
      panel_.differences = !panel_.differences;
      return;
    case 'i':
      panel_.statistics = !panel_.statistics;
      return;
    case '?':
      ++panel_.helpPage;
      return;
    case 'q':
      quitting_ = true;
      return;
    default:
      return;
  }
}

void Controls::onButton(const SDL_MouseButtonEvent& button) {
  if (button.button != SDL_BUTTON_LEFT) return;
  Transport& transport = playback_.transport();
  const Point point = window_.toPixels(button.x, button.y);
  const bool pressed = button.state == SDL_PRESSED;
  if (std::exchange(panel_.scrubbing, pressed && timeline().holds(point)) && resumes_) transport.setPaused(false);
  panning_ = pressed && !panel_.scrubbing;
  if (panning_ && button.clicks == 2) window_.setFullscreen(!window_.fullscreen());
  panel_.pointer = point;
  showTimeline(kAfterMotion);
  if (!panel_.scrubbing) return;
  resumes_ = !transport.paused();
  transport.setPaused(true);
  transport.seekTo(timeline().timeAt(point.x, playback_.frameTable().extent()));
}

void Controls::onMotion(const SDL_MouseMotionEvent& motion) {
  const Point point = window_.toPixels(motion.x, motion.y);
  // A window that opens or grows under the pointer is told of it in the same way.
  if (motion.timestamp - placed_ < kPlacingMilliseconds && motion.state == 0) return;
  const std::optional<Point> before = std::exchange(panel_.pointer, point);
  showTimeline(kAfterMotion);
  if (panel_.scrubbing) playback_.transport().seekTo(timeline().timeAt(point.x, playback_.frameTable().extent()));
  if (panning_ && before) panel_.view.pan({point.x - before->x, point.y - before->y});
}

}  // namespace rdv::player
