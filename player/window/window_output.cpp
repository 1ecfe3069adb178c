#include "player/window/window_output.h"

#include <fmt/core.h>

#include <filesystem>

#include "platform/text.h"
#include "player/keys.h"
#include "player/still.h"
#include "player/window/controls.h"
#include "player/window/overlay.h"

namespace rdv::player {
namespace {

constexpr std::chrono::milliseconds kWarningTime{4000};
// How often a running clock is drawn over a still picture.
constexpr std::chrono::milliseconds kClockPeriod{100};
constexpr int kChequerSide = 8;

class WindowOutput final : public VideoOutput {
 public:
  WindowOutput(Playback& playback, const WindowSettings& settings, const Context& context)
      : playback_(playback),
        context_(context),
        input_(settings.input),
        name_(printable(std::filesystem::path(inputName(input_)).filename().native())),
        window_(name_ + " - rdvplay", naturalSize(playback.firstVideo()), settings.fullscreen, settings.vsync),
        controls_(window_, playback, panel_, [this] { return saveStill(); }) {}

  void wake() override { window_.wake(); }

  void wait(std::optional<Moment> until) override {
    window_.wait(redrawAt_ && (!until || *redrawAt_ < *until) ? redrawAt_ : until);
  }

  bool control(Moment now) override {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      fitView();
      controls_.handle(event, now);
      stale_ = stale_ || (event.type != SDL_USEREVENT && event.type != SDL_KEYUP);
    }
    return !controls_.quitting();
  }

  void present(Moment now, bool always) override {
    const Transport& transport = playback_.transport();
    const bool resting = transport.paused() || transport.atEnd();
    const bool timeline = timelineShows(now);
    Look look{transport.shot(), panel_.differences ? transport.shotBefore() : nullptr};
    if (timeline || panel_.statistics) look.words = {transport.spot().frame, playback_.frameTable().extent(), resting};
    if (std::exchange(stale_, false) || always || look != look_ || (redrawAt_ && now >= *redrawAt_)) {
      look_ = look;
      draw(now, timeline);
      planRedraw(now, timeline);
    }
    window_.setTitle(fmt::format("{}{} - rdvplay", name_, resting && look.shot ? "  " + positionText(playback_) : ""));
    transport.clock().running() ? SDL_DisableScreenSaver() : SDL_EnableScreenSaver();
  }

  void announce(const std::string& line, Moment now) override {
    panel_.say(printable(line), now, kWarningTime);
    stale_ = true;
  }

  Painter& painter() override { return painter_; }

 private:
  // What can change without the user.
  struct Look {
    std::shared_ptr<const CachedPicture> shot;
    std::shared_ptr<const CachedPicture> before;
    std::optional<std::tuple<int64_t, Extent, bool>> words;

    bool operator==(const Look&) const = default;
  };

  void fitView() {
    const std::shared_ptr<const CachedPicture>& shot = playback_.transport().shot();
    panel_.view.setWindow(window_.size());
    panel_.view.setVideo(shot ? *shot->video : playback_.firstVideo());
  }

  [[nodiscard]] bool timelineShows(Moment now) const {
    const bool hovering = panel_.pointer && TimelineShape::in(window_.size(), window_.density()).holds(*panel_.pointer);
    return now < panel_.timelineUntil || panel_.scrubbing || hovering;
  }

  void draw(Moment now, bool timeline) {
    fitView();
    const int density = window_.density();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0, 0, 0, 1);
    if (look_.shot) {
      painter_.draw({look_.shot, look_.before, window_.size(), panel_.view.rect(), kChequerSide * density});
      if (painter_.uploadedBytes() > 0) uploaded_ = painter_.uploadedBytes();
    } else {
      glClear(GL_COLOR_BUFFER_BIT);
    }
    const bool message = now < panel_.messageUntil;
    if (timeline || message || panel_.statistics || panel_.helpPage > 0) {
      if (!ink_ || ink_->density() != density) ink_.emplace(density);
      Overlay overlay(*ink_, window_.size());
      if (timeline) overlay.timeline(playback_, panel_);
      if (panel_.helpPage > 0 && !overlay.page(keyHelp(), panel_.helpPage, {"?", "more keys"})) panel_.helpPage = 0;
      if (message) overlay.box({{"", panel_.message}});
      if (panel_.statistics && look_.shot) overlay.box(statisticsOf(playback_, panel_, renderer_, uploaded_));
    }
    SDL_ShowCursor(timeline || !window_.fullscreen() ? SDL_ENABLE : SDL_DISABLE);
    window_.swap();
  }

  void planRedraw(Moment now, bool timeline) {
    redrawAt_.reset();
    const bool ticking =
        (timeline || panel_.statistics) && !playback_.transport().paused() && !playback_.transport().atEnd();
    for (const Moment moment : {panel_.timelineUntil, panel_.messageUntil, ticking ? now + kClockPeriod : now}) {
      if (moment > now) redrawAt_ = std::min(redrawAt_.value_or(moment), moment);
    }
  }

  std::string saveStill() {
    const Transport& transport = playback_.transport();
    if (!transport.shot()) return "No frame yet";
    try {
      Canvas canvas(painter_);
      canvas.draw(transport.shot(), Canvas::Alpha::kKept);
      const std::string name = freeStillName(input_, transport.spot().frame);
      savePng(canvas.read(), name, context_);
      return "Saved " + printable(name);
    } catch (const Error& error) {
      return printable(error.what());
    }
  }

  Playback& playback_;
  const Context& context_;
  std::string input_;
  std::string name_;
  Window window_;
  std::string renderer_ = gl::text(GL_RENDERER);
  Painter painter_;
  std::optional<OverlayRenderer> ink_;
  Panel panel_;
  Controls controls_;
  Look look_;
  bool stale_ = true;
  std::optional<Moment> redrawAt_;
  size_t uploaded_ = 0;  // for the last picture that needed any
};

}  // namespace

std::unique_ptr<VideoOutput> makeWindowOutput(Playback& playback, const WindowSettings& settings,
                                              const Context& context) {
  return std::make_unique<WindowOutput>(playback, settings, context);
}

}  // namespace rdv::player
