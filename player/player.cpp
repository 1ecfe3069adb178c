#include "player/player.h"

#include <algorithm>
#include <array>
#include <span>

#include "platform/scope_exit.h"
#include "platform/wall_clock.h"
#include "player/headless_output.h"
#include "player/still.h"
#include "player/window/window_output.h"

namespace rdv::player {
namespace {

using std::chrono::steady_clock;

void passWarningsOn(Playback& playback, VideoOutput& stage, const Context& context, Report& report) {
  for (const std::string& line : playback.takeWarnings()) {
    stage.announce(line, steady_clock::now());
    if (std::ranges::find(report.warnings, line) != report.warnings.end()) continue;
    report.warnings.push_back(line);
    context.progress(report, nullptr, 0);
  }
}

// From the taking of a live frame to its showing, if the two machines' clocks agree. However playing ends, the report
// gets the median of the latest.
class Delays {
 public:
  explicit Delays(PlaybackStats& showing) : showing_(showing) {}
  Delays(const Delays&) = delete;
  Delays& operator=(const Delays&) = delete;
  ~Delays() {
    if (count_ == 0) return;
    const std::span kept = std::span(latest_).first(std::min(count_, latest_.size()));
    const auto middle = kept.begin() + std::ssize(kept) / 2;
    std::ranges::nth_element(kept, middle);
    showing_.delay = *middle;
  }

  void add(const Transport& transport) {
    const std::optional<int64_t> zero = transport.shot()->wallClock;
    if (!zero) return;
    const double taken = toSeconds(*zero, kMicrosecond) + toSeconds(transport.spot().start, kNanosecond);
    latest_[count_++ % latest_.size()] = toSeconds(wallClockNow(), kMicrosecond) - taken;
  }

 private:
  PlaybackStats& showing_;
  std::array<double, 512> latest_{};  // a ring
  size_t count_ = 0;
};

void run(const PlayOptions& options, Playback& playback, VideoOutput& stage, const Context& context, Report& report) {
  const Transport& transport = playback.transport();
  const bool screenshot = !report.output.empty();
  Delays delays(*report.showing);
  std::optional<Moment> first;  // when the first frame had been drawn
  for (int64_t frames = 0;; stage.wait(transport.nextUpdate())) {
    // Commands act on the frame that is showing when they come.
    if (!options.settings.unpaced) playback.update(steady_clock::now());
    if (!stage.control(steady_clock::now())) return;
    playback.update(steady_clock::now());
    passWarningsOn(playback, stage, context, report);
    const bool advanced = std::exchange(frames, transport.progress().frames) != transport.progress().frames;
    stage.present(steady_clock::now(), options.settings.unpaced && advanced);
    if (advanced && transport.following()) delays.add(transport);
    if (advanced && !first) {
      first = steady_clock::now();
    } else if (advanced) {
      report.showing->fps =
          static_cast<double>(frames - 1) / std::chrono::duration<double>(steady_clock::now() - *first).count();
    }
    if (screenshot ? first.has_value() : options.quitAtEnd && transport.atEnd()) return;
  }
}

}  // namespace

void playFile(const PlayOptions& options, const Context& context, Report& report) {
  const bool screenshot = !report.output.empty();
  if (screenshot) context.guard.check(report.output);
  PlaySettings settings = options.settings;
  settings.paused = settings.paused || screenshot;
  Playback playback(options.token.empty() ? report.input : report.input + "/" + options.token, settings,
                    context.resources);
  const std::unique_ptr<VideoOutput> stage =
      options.headless ? makeHeadlessOutput(playback, context.resources.device)
                       : makeWindowOutput(playback, {report.input, options.fullscreen, !settings.unpaced}, context);
  report.showing = PlaybackStats{.renderer = gl::text(GL_RENDERER), .paced = !settings.unpaced};
  const bool sound = options.sound && !options.headless && !settings.unpaced;
  const ScopeExit stopThreads([&] { playback.stop(); });
  playback.start(deviceForTextures(context.resources), sound, [&] { stage->wake(); });
  run(options, playback, *stage, context, report);
  playback.describeIn(report);
  if (screenshot && playback.transport().shot()) {
    Canvas canvas(stage->painter());
    canvas.draw(playback.transport().shot(), Canvas::Alpha::kChequered);
    savePng(canvas.read(), report.output, context);
  } else if (screenshot) {
    throw Error(ErrorKind::kFailed, "the window was closed before the first frame");
  }
  if (playback.damage()) throw Error(*playback.damage());
}

}  // namespace rdv::player
