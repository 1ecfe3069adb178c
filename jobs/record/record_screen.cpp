#include "jobs/record/record_screen.h"

#include <fmt/format.h>

#include <thread>

#include "capture/stop_detector.h"
#include "core/advice.h"
#include "core/error_handling.h"
#include "core/marks.h"
#include "gpu/runtime/device.h"
#include "jobs/record/recording_session.h"
#include "pipeline/write/encoder_thread.h"
#include "platform/text.h"
#include "stream/picture_pool.h"

namespace rdv {
namespace {

constexpr Rational kDefaultRate{30, 1};
// The encoder's queue must hold the pictures that are captured while a key frame is encoded.
constexpr size_t kQueueBytes = size_t{96} << 20;
constexpr size_t kMinQueued = 3;
constexpr size_t kMaxQueued = 16;
// The end of a pause is noticed within this time, so that no tick is skipped after it.
constexpr Nanoseconds kPausePollPeriod = 10 * kOneMillisecond;
// A Wayland desktop hands its pictures over up to this late. For so long after a pause they may still show that pause,
// so the picture from before it is repeated.
constexpr std::chrono::milliseconds kMaxWaylandDelay{200};

// A GPU reads pinned memory fastest, so it gets copies there. The CPU encodes the screen's own pictures.
std::optional<PicturePool> pinnedPoolFor(DeviceRequest device) {
  if (device.kind != DeviceRequest::Kind::kCuda) return std::nullopt;
  gpu::useDevice(device.index);
  return PicturePool(gpu::allocatePinned);
}

class ScreenRecording {
 public:
  ScreenRecording(const RecordOptions& options, capture::Command& command, const Context& context, Report& report)
      : options_(options),
        interruption_(context.interruption),
        report_(report),
        tick_(reciprocal(options.rate.value_or(kDefaultRate))),
        screen_(
            capture::openScreen(options.screen, tick_, [&context] { return context.interruption.finishRequested(); })),
        firstFormat_(*screen_->grab().value().format),
        pinnedPool_(pinnedPoolFor(context.runtimeOptions.device)),
        session_(options, command, context, report, [this] { keyWanted_ = true; }),
        encoder_(options.encoder, context.runtimeOptions, firstFormat_,
                 std::clamp(kQueueBytes / firstFormat_.bytes(), kMinQueued, kMaxQueued),
                 std::bind_front(&RecordingSession::write, &session_)) {
    report.device = deviceName(encoder_.device());
    report.skippedTicks = 0;
    if (options.duration)
      endTick_ = rescaleDown(std::max<Nanoseconds>(*options.duration, 1) - 1, kNanosecondTimeBase, tick_) + 1;
  }

  void run() {
    session_.begin(capture::momentNow());
    bool going = record(0, false);
    while (going) {
      const bool over = !awaitNextTick();
      const int64_t due = std::min(rescaleDown(session_.elapsed(), kNanosecondTimeBase, tick_), endTick_ - 1);
      // What a command has drawn last is often what matters, so a final change is recorded even before its tick is due.
      if (lastTick_ + 1 < endTick_) going = record(std::max(due, lastTick_ + 1), over && due <= lastTick_);
      going = going && !over;
    }
    if (report_.frames == 0) {
      throw Error(ErrorKind::kFailed, screen_->ending() ? "the screen was gone before its first frame"
                                                        : "nothing was recorded, since it was paused from the start");
    }
    recordLeftMarks(true);
    forwardPackets(true);
    encoder_.finish();
    startCommand();  // A short recording may be over before its first frame has been encoded.
    session_.finish();
    reportGaps();
    reportEnding();
  }

 private:
  void reportGaps() {
    if (stoppedTicks_ > 0) {
      report_.notes.push_back(fmt::format("the recorder was stopped for {:.1f} s, and recorded nothing in that time",
                                          toSeconds(stoppedTicks_, tick_)));
    }
    if (const int64_t late = *report_.skippedTicks - stoppedTicks_; late > 0) {
      report_.warnings.push_back(fmt::format("fell behind, and skipped {} of {} ticks{}", late, lastTick_ + 1,
                                             advise(Advice::kLightenRecording)));
    }
  }

  void reportEnding() {
    const std::optional<capture::Ending>& ending = screen_->ending();
    if (!ending) return;
    if (!ending->complete && !interruption_.finishRequested()) {
      throw Error(ErrorKind::kFailed, fmt::format("{}, so the recording ended early; {}", ending->cause,
                                                  describeKeptFrames(report_.frames, report_.output)));
    }
    report_.notes.push_back(ending->cause + ", which ended the recording");
  }

  // Counts skipped ticks. Those that fell into a suspension of the process are also counted apart, since they do not
  // mean that the recorder was too slow.
  void countSkipped(int64_t ticks) {
    *report_.skippedTicks += ticks;
    // A suspension that comes after this tick was chosen leaves its gap before the next one.
    const bool stopped = stops_.wasStopped();
    if (std::exchange(justStopped_, stopped) || stopped) stoppedTicks_ += ticks;
  }

  // Starts the command once the first frame has reached the output, unless a signal has asked to finish.
  void startCommand() {
    if (!session_.written() || interruption_.finishRequested()) return;
    session_.startCommand(capture::commandEnvironment(options_.screen));
  }

  // Sleeps until the next tick is due, and passes sound and input events on meanwhile. Returns false if the recording
  // is over.
  bool awaitNextTick() {
    for (;;) {
      const bool over = session_.shouldEnd();
      startCommand();
      if (over) return false;
      forwardPackets(false);
      if (session_.clock().isPaused()) recordLeftMarks(false);
      const Nanoseconds left =
          session_.clock().isPaused() ? kPausePollPeriod : toNanoseconds(lastTick_ + 1, tick_) + 1 - session_.elapsed();
      if (left <= 0) return true;
      std::this_thread::sleep_for(
          std::min<std::chrono::nanoseconds>(std::chrono::nanoseconds(left), RecordingSession::kPollPeriod));
    }
  }

  void forwardPackets(bool last) {
    for (TrackPacket& packet : session_.takePackets(last)) encoder_.push({.track = std::move(packet)});
  }

  void collectMarks(bool last) {
    for (PendingMark& mark : session_.takeMarks(last))
      (mark.inPause ? pauseMarks_ : marks_).push_back(std::move(mark.text));
    if (!last && session_.clock().isPaused()) return;
    marks_.insert(marks_.begin(), pauseMarks_.begin(), pauseMarks_.end());
    pauseMarks_.clear();
  }

  // A mark that no grab has followed before a pause or the end gets a repeat of the last frame.
  void recordLeftMarks(bool last) {
    collectMarks(last);
    if (marks_.empty() || !picture_) return;
    ++lastTick_;
    pushRepeat(lastGrab_);
  }

  void pushRepeat(capture::Moment moment) {
    push({.frame = {.video = video_, .time = {lastTick_, 1}}, .changes = std::vector<Region>()}, moment);
  }

  void push(StreamItem item, capture::Moment captured) {
    item.frame.extras = extrasWithMarks(std::exchange(marks_, {}));
    item.pooled = picture_;
    item.frame.picture = picture_->view();
    session_.count(item.frame, captured);
    encoder_.push(std::move(item));
  }

  // Grabs the screen and queues the frame for this tick, unless a pause overlaps the grab. Returns false once the
  // screen has gone. The frame gets the marks from before the grab, so it shows what their senders have drawn.
  bool record(int64_t tick, bool onlyIfChanged) {
    const capture::Moment start = capture::momentNow();
    if (session_.clock().isPaused()) return true;
    if (picture_ && deliversLate_ && !session_.clock().runsThrough({start - kMaxWaylandDelay, start})) {
      countSkipped(tick - std::exchange(lastTick_, tick) - 1);
      lastGrab_ = start;
      pushRepeat(start);
      return true;
    }
    collectMarks(false);
    std::optional<capture::Grab> grab = screen_->grab();
    report_.warn(screen_->takeWarnings());
    if (!grab) return false;
    deliversLate_ = !grab->place;
    if (grab->place) session_.setPlace(*grab->place);
    if (!session_.clock().runsThrough({start, capture::momentNow()})) {
      discardedGrab_ = true;
      return true;
    }
    if (onlyIfChanged && grab->changed.empty() && !discardedGrab_) return true;
    StreamItem item{.frame = {.time = {tick, 1}, .picture = grab->picture->view()},
                    .changes = std::move(grab->changed),
                    .key = keyWanted_.exchange(false)};
    if (!video_ || video_->format != *grab->format) {
      video_ = std::make_shared<VideoDescription>(screenVideo(*grab->format, tick_));
      item.changes.reset();
    }
    if (std::exchange(discardedGrab_, false)) item.changes.reset();
    item.frame.video = video_;
    if (!pinnedPool_) {
      picture_ = grab->picture;
    } else if (!item.unchanged()) {
      picture_.reset();  // This lets the pool update the same picture, which needs the least copying.
      picture_ = pinnedPool_->keep(item.frame, item.changes);
    }
    countSkipped(tick - std::exchange(lastTick_, tick) - 1);
    lastGrab_ = start;
    push(std::move(item), start);
    return true;
  }

  const RecordOptions& options_;
  const Interruption& interruption_;
  Report& report_;
  Rational tick_;
  int64_t endTick_ = INT64_MAX;
  int64_t lastTick_ = -1;  // the tick of the latest frame
  capture::StopDetector stops_;
  bool justStopped_ = false;
  int64_t stoppedTicks_ = 0;  // how many of the skipped ticks fell into a suspension
  std::unique_ptr<capture::Screen> screen_;
  PictureFormat firstFormat_;
  std::optional<PicturePool> pinnedPool_;
  std::shared_ptr<const Picture> picture_;  // of the latest frame
  capture::Moment lastGrab_;
  bool deliversLate_ = false;            // The screen is a Wayland desktop.
  bool discardedGrab_ = false;           // The changes of the next grab do not count from the latest frame.
  std::vector<std::string> marks_;       // for the next frame
  std::vector<std::string> pauseMarks_;  // for the first frame after the present pause
  std::shared_ptr<const VideoDescription> video_;
  std::atomic<bool> keyWanted_ = false;
  RecordingSession session_;
  EncoderThread encoder_;
};

}  // namespace

void recordScreen(const RecordOptions& options, capture::Command& command, const Context& context, Report& report) {
  context.guard.check(report.output);
  ScreenRecording(options, command, context, report).run();
}

}  // namespace rdv
