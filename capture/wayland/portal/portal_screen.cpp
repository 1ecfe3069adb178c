// A grab draws the newest frame of the PipeWire stream, if there is a new one.
//
// The portal does not say why it ends a session, so this file watches the compositor to find out. GNOME ends the
// session of a monitor whose size, scale, rotation or place changes. A new session is then started on another thread,
// since it may need the dialog again, and the last picture stays meanwhile.
#include "capture/wayland/portal/portal_screen.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <thread>
#include <utility>

#include "capture/wayland/compositor.h"
#include "capture/wayland/portal/portal_session.h"
#include "capture/wayland/portal/restore_token.h"
#include "capture/wayland/portal/video_stream.h"
#include "core/advice.h"

namespace rdv::capture {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kFirstFrameTimeout{15};
constexpr std::chrono::milliseconds kWaitStep{10};
// The compositor, the portal and PipeWire each report an end, in any order. This is how long all of them may take.
constexpr std::chrono::milliseconds kEndingDelay{1000};
// If a grab is this late, the process may have been stopped, and frames may have been lost.
constexpr std::chrono::milliseconds kLongDelay{500};
// A frame can be lost while the stream starts, and an idle window sends no other, so it is asked for again. The
// delay doubles each time, so that a slow compositor gets to finish.
constexpr std::chrono::milliseconds kRefreshDelay{500};

// A compositor sends frames only at the monitor's refreshes, and skips one that comes a moment too early, so a limit of
// exactly the recording's rate would leave ticks without a frame. The minimum keeps the pictures of a slow recording
// recent.
uint32_t rateLimitFor(Rational tick) {
  constexpr double kMargin = 1.25;
  constexpr double kMinRate = 10;
  return static_cast<uint32_t>(std::ceil(std::max(kMargin / toSeconds(1, tick), kMinRate)));
}

// A session with its stream.
struct Share {
  Share(const CastRequest& request, uint32_t maxRate, std::function<bool()> stopping)
      : session(request, std::move(stopping)), stream(session.openPipeWire(), session.cast().node, maxRate) {}

  PortalSession session;
  VideoStream stream;
};

class PortalScreen final : public Screen {
 public:
  PortalScreen(const ScreenOptions& options, Rational tick, std::function<bool()> stopping)
      : request_{.offersWindows = !options.region, .cursor = options.cursor, .persist = options.remember},
        tick_(toNanoseconds(1, tick)),
        maxRate_(rateLimitFor(tick)),
        usesDamage_(options.damage),
        target_({}, options.region, {}) {
    // The portal also works on an X11 desktop, where there is no compositor to watch.
    if (!waylandDisplay().empty()) compositor_.emplace(stopping);
    if (options.remember && !options.select) request_.restoreToken = loadRestoreToken();
    begin(std::make_unique<Share>(request_, maxRate_, std::move(stopping)));
    if (!share_->session.honoursCursor())
      warn(options.cursor ? "this desktop's portal cannot draw the cursor"
                          : "this desktop's portal cannot hide the cursor");
  }
  // This ends the wait for a dialog, so that the future's destructor returns.
  ~PortalScreen() override { closing_ = true; }

 private:
  Grab read() override {
    const Clock::time_point deadline = Clock::now() + kFirstFrameTimeout;
    for (update(); !canvas_.hasPicture(); update()) {
      if (Clock::now() > deadline)
        throw Error(ErrorKind::kFailed, "PipeWire gives no picture; check that its session manager runs");
      std::this_thread::sleep_for(kWaitStep);
    }
    return canvas_.take();
  }

  void begin(std::unique_ptr<Share> share) {
    share_ = std::move(share);
    refreshDelay_ = kRefreshDelay;
    nextRefresh_ = Clock::now() + refreshDelay_;
    endedAt_.reset();
    monitorChangedAt_.reset();
    monitorGone_ = false;
    const Cast& cast = share_->session.cast();
    monitor_ = cast.isWindow ? std::nullopt : findOutput([&](const Output& output) {
      return output.region.x == cast.place.x && output.region.y == cast.place.y;
    });
    if (!request_.persist) return;
    request_.restoreToken = cast.restoreToken;  // Each token works once.
    try {
      storeRestoreToken(cast.restoreToken);
      if (cast.restoreToken.empty()) warn("the desktop has not remembered the choice");
    } catch (const Error& error) {
      warn(std::string("the choice is not remembered: ") + error.what());
    }
  }

  std::optional<Output> findOutput(const std::function<bool(const Output&)>& matches) {
    if (!compositor_) return std::nullopt;
    compositor_->roundTrip();
    const std::vector<Output> outputs = compositor_->outputs();
    const auto found = std::ranges::find_if(outputs, matches);
    return found == outputs.end() ? std::nullopt : std::optional(*found);
  }

  void update() {
    const bool afterGap = Clock::now() - std::exchange(lastUpdate_, Clock::now()) > tick_ + kLongDelay;
    const bool heardFromCompositor = compositor_ && compositor_->dispatch();
    if (next_.valid()) {
      if (next_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
      begin(next_.get());
    }
    if (heardFromCompositor) watchMonitor();
    share_->stream.takeFrame(std::bind_front(&PortalScreen::draw, this));
    if (target_.isAway()) target_.locate(screen_, {});
    if (share_->session.state() != PortalSession::State::kOpen || share_->stream.failure()) {
      handleEnd();
    } else if (nextRefresh_ ? Clock::now() > *nextRefresh_ : afterGap) {
      share_->stream.refresh();
      refreshDelay_ = nextRefresh_ ? 2 * refreshDelay_ : kRefreshDelay;
      nextRefresh_ = Clock::now() + refreshDelay_;
    }
  }

  void watchMonitor() {
    if (!monitor_) return;
    std::optional<Output> now = findOutput([&](const Output& output) { return output.name == monitor_->name; });
    monitorGone_ = !now;
    if (!now || now == monitor_) return;
    monitor_ = std::move(now);
    monitorChangedAt_ = Clock::now();
  }

  void draw(const Buffer& buffer, const Changes& damage) {
    nextRefresh_.reset();
    const Size size = buffer.uprightSize();
    screen_ = {0, 0, size.width, size.height};
    const std::optional<Region> area = target_.locate(screen_, {});
    const bool moved = std::exchange(area_, area) != area;
    if (!area) return;
    if (moved) canvas_.reset({area->width, area->height}, buffer.format.depth);
    canvas_.draw(buffer, *area, 0, 0, usesDamage_ && !moved ? damage : Changes());
  }

  // Is called at each update once the session or the stream has ended. It starts a new session, or throws the cause.
  void handleEnd() {
    if (!endedAt_) endedAt_ = Clock::now();
    // Only a change that came with the end explains it. A user who stops sharing must not be recorded further.
    if (monitorChangedAt_ && *monitorChangedAt_ > *endedAt_ - kEndingDelay) {
      restart();
      return;
    }
    if (Clock::now() - *endedAt_ < kEndingDelay) return;
    if (monitorGone_) throw Error(ErrorKind::kFailed, "the monitor '" + monitor_->name + "' has gone away");
    // The desktop also closes the session when PipeWire dies, which must not pass for the user's wish.
    if (share_->stream.hasLostServer()) throw Error(ErrorKind::kFailed, "PipeWire has gone away");
    switch (share_->session.state()) {
      case PortalSession::State::kOpen:
        throw Error(ErrorKind::kFailed, "the stream from PipeWire has failed: " + share_->stream.failure().value());
      case PortalSession::State::kLost:
        throw Error(ErrorKind::kFailed, "the desktop's portal has gone away");
      case PortalSession::State::kClosed:
        throw SourceClosed(share_->session.cast().isWindow ? "the window has closed or is no longer shared"
                                                           : "screen sharing was stopped");
    }
  }

  void restart() {
    if (request_.restoreToken.empty())
      warn("the monitor has changed, so the desktop asks again what to share; the last picture stays until then");
    share_.reset();
    next_ = std::async(std::launch::async, [this] {
      return std::make_unique<Share>(request_, maxRate_, [this] { return closing_.load(); });
    });
  }

  CastRequest request_;
  std::chrono::nanoseconds tick_;
  uint32_t maxRate_;
  bool usesDamage_;
  std::optional<Compositor> compositor_;

  ScreenArea target_;
  Region screen_;               // the whole of the newest frame
  std::optional<Region> area_;  // the part of it that the canvas shows
  Canvas canvas_;
  Clock::time_point lastUpdate_;
  std::optional<Clock::time_point> nextRefresh_;  // set while a frame is due
  std::chrono::milliseconds refreshDelay_{};

  std::optional<Output> monitor_;  // the shared one, if it is known
  std::optional<Clock::time_point> monitorChangedAt_;
  bool monitorGone_ = false;
  std::optional<Clock::time_point> endedAt_;

  std::atomic<bool> closing_ = false;
  std::unique_ptr<Share> share_;  // null while `next_` is being started
  std::future<std::unique_ptr<Share>> next_;
};

}  // namespace

std::unique_ptr<Screen> openPortalScreen(const ScreenOptions& options, Rational tick, std::function<bool()> stopping) {
  if (options.monitor) {
    throw Error(ErrorKind::kFailed,
                "on this desktop only its dialog can choose a monitor" + advise(Advice::kChooseInDialog));
  }
  return std::make_unique<PortalScreen>(options, tick, std::move(stopping));
}

}  // namespace rdv::capture
