#include "player/player.h"

#include <algorithm>
#include <array>
#include <span>

#include "gpu/codecs.h"
#include "platform/scope_exit.h"
#include "platform/wall_clock.h"
#include "player/headless_output.h"
#include "player/still.h"
#include "player/window/window_output.h"

namespace rdv::player {
namespace {

using std::chrono::steady_clock;

void forwardWarnings(Playback& playback, VideoOutput& output, const Context& context, Report& report) {
  for (const std::string& line : playback.takeWarnings()) {
    output.showWarning(line, steady_clock::now());
    if (std::ranges::find(report.warnings, line) != report.warnings.end()) continue;
    report.warnings.push_back(line);
    context.progress(report, std::nullopt, 0);
  }
}

// Measures the time from the capture of a live frame to its showing, which is right if the two machines' clocks agree.
// The destructor reports the median of the latest measurements, so that it is reported however playing ends.
class LatencyMeter {
 public:
  explicit LatencyMeter(PlaybackStats& stats) : stats_(stats) {}
  LatencyMeter(const LatencyMeter&) = delete;
  LatencyMeter& operator=(const LatencyMeter&) = delete;
  ~LatencyMeter() {
    if (count_ == 0) return;
    const std::span kept = std::span(latest_).first(std::min(count_, latest_.size()));
    const auto middle = kept.begin() + std::ssize(kept) / 2;
    std::ranges::nth_element(kept, middle);
    stats_.delay = *middle;
  }

  void add(const Transport& transport) {
    const std::optional<int64_t> timeZero = transport.picture()->wallClock;
    if (!timeZero) return;
    const double capturedAt =
        toSeconds(*timeZero, kMicrosecondTimeBase) + toSeconds(transport.position().start, kNanosecondTimeBase);
    latest_[count_++ % latest_.size()] = toSeconds(wallClockNow(), kMicrosecondTimeBase) - capturedAt;
  }

 private:
  PlaybackStats& stats_;
  std::array<double, 512> latest_{};  // a ring buffer, in seconds
  size_t count_ = 0;
};

// The main loop. It sleeps until a frame is due, a thread has news or the user acts.
void run(const PlayOptions& options, Playback& playback, VideoOutput& output, const Context& context, Report& report) {
  const Transport& transport = playback.transport();
  const bool screenshot = !report.output.empty();
  LatencyMeter latency(*report.playbackStats);
  std::optional<TimePoint> first;  // when the first frame had been drawn
  for (int64_t frames = 0;; output.wait(transport.nextUpdate())) {
    // This update comes first, so that commands act on the frame that is due when they arrive.
    if (!options.settings.unpaced) playback.update(steady_clock::now());
    if (!output.handleInput(steady_clock::now())) return;
    playback.update(steady_clock::now());
    forwardWarnings(playback, output, context, report);
    const bool advanced = std::exchange(frames, transport.progress().frames) != transport.progress().frames;
    output.present(steady_clock::now(), options.settings.unpaced && advanced);
    if (advanced && transport.following()) latency.add(transport);
    if (advanced && !first) {
      first = steady_clock::now();
    } else if (advanced) {
      report.playbackStats->fps =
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
                    context.runtimeOptions);
  requireCodecRunsOn(context.runtimeOptions.device, playback.firstCodec());
  const WindowSettings window{report.input, options.fullscreen, !settings.unpaced, options.showInput,
                              options.editWording};
  const std::unique_ptr<VideoOutput> output = options.headless
                                                  ? makeHeadlessOutput(playback, context.runtimeOptions.device)
                                                  : makeWindowOutput(playback, window, context);
  report.playbackStats = PlaybackStats{.renderer = gl::text(GL_RENDERER), .paced = !settings.unpaced};
  const bool sound = options.sound && !options.headless && !settings.unpaced;
  const ScopeExit stopThreads([&] { playback.stop(); });
  const CudaIndex device =
      runsOnlyOnCpu(playback.firstCodec()) ? std::nullopt : deviceForTextures(context.runtimeOptions);
  playback.start(device, sound, [&] { output->wake(); });
  run(options, playback, *output, context, report);
  playback.fillReport(report);
  if (screenshot && playback.transport().picture()) {
    Canvas canvas(output->painter());
    canvas.draw(playback.transport().picture(), Canvas::Alpha::kChequered);
    savePng(canvas.read(), report.output, context);
  } else if (screenshot) {
    throw Error(ErrorKind::kFailed, "the window was closed before the first frame");
  }
  if (playback.damage()) throw Error(*playback.damage());
}

}  // namespace rdv::player
