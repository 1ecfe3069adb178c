#include "player/window/window_output.h"

#include <fmt/core.h>

#include <filesystem>

#include "platform/text.h"
#include "player/keys.h"
#include "player/still.h"
#include "player/window/controls.h"
#include "player/window/input_drawing.h"
#include "player/window/overlay.h"
#include "player/window/picture_labels.h"
#include "player/window/timeline.h"

namespace rdv::player {
namespace {

constexpr std::chrono::milliseconds kWarningTime{4000};
// While an overlay shows the running time, the window is redrawn this often even if the picture stays the same.
constexpr std::chrono::milliseconds kClockPeriod{100};
// While the clock runs, the clicks, the keys and the current bookmark are looked up this often if they show. Only a
// change is drawn.
constexpr std::chrono::milliseconds kLookUpPeriod{33};
// The sign "live" shows this long, and then only with the timeline, so that it does not cover the picture for good.
constexpr std::chrono::milliseconds kLiveSignTime{2000};
constexpr int kChequerSide = 8;

class WindowOutput final : public VideoOutput {
 public:
  WindowOutput(Playback& playback, const WindowSettings& settings, const Context& context)
      : playback_(playback),
        context_(context),
        input_(settings.input),
        name_(printable(std::filesystem::path(inputName(input_)).filename().native())),
        window_(name_ + " - rdvplay", naturalSize(playback.firstVideo()), settings.fullscreen, settings.vsync),
        controls_(
            window_, playback, ui_, [this] { return saveStill(); }, settings.editWording),
        timeline_(playback, ui_, context.runtimeOptions.maxMemory, [this] { window_.wake(); }) {
    ui_.showsInput = settings.showInput && playback.annotations().hasInput();
  }

  void wake() override { window_.wake(); }

  void wait(std::optional<TimePoint> until) override {
    for (const std::optional<TimePoint>& moment : {redrawAt_, lookUpAt_, subtitlesChangeAt_}) {
      if (moment) until = std::min(until.value_or(*moment), *moment);
    }
    window_.wait(until);
  }

  bool handleInput(TimePoint now) override {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      fitView();
      controls_.handle(event, now);
      stale_ = stale_ || (event.type != SDL_USEREVENT && event.type != SDL_KEYUP);
    }
    return !controls_.quitting();
  }

  void present(TimePoint now, bool always) override {
    const Transport& transport = playback_.transport();
    const bool resting = transport.paused() || transport.atEnd();
    const bool timeline = timelineShows(now);
    VisibleState state{transport.picture(), ui_.differences ? transport.previousPicture() : nullptr};
    if (timeline || ui_.statistics)
      state.textInputs = {transport.position().frame, playback_.frameTable().extent(), resting};
    if (timeline || ui_.bookmarkList.isOpen()) {
      const std::vector<Bookmark>& bookmarks = playback_.annotations().bookmarks();
      state.bookmarks = {bookmarks.size(), bookmarkAt(bookmarks, transport.target())};
    }
    if (ui_.showsInput && state.picture) state.input = playback_.annotations().inputAt(transport.clock().at(now));
    state.previews = timeline_.update(timeline ? std::optional(controls_.timeline()) : std::nullopt);
    if (state.picture) state.subtitles = lookUpSubtitles(now);
    const std::string live = liveText(playback_);
    if (std::exchange(wasLive_, live == kLiveText) != (live == kLiveText)) liveSignUntil_ = now + kLiveSignTime;
    if (!wasLive_ || timeline || now < liveSignUntil_) state.liveSign = live;
    const bool ticking = transport.clock().running() && (ui_.showsInput || ui_.bookmarkList.isOpen());
    lookUpAt_ = ticking ? std::optional(now + kLookUpPeriod) : std::nullopt;
    if (std::exchange(stale_, false) || always || state != drawn_ || (redrawAt_ && now >= *redrawAt_)) {
      drawn_ = state;
      draw(now, timeline);
      planRedraw(now, timeline);
    }
    window_.setTitle(fmt::format("{}{}{} - rdvplay", live.empty() ? "" : "[" + live + "] ", name_,
                                 resting && state.picture ? "  " + positionText(playback_) : ""));
    transport.clock().running() ? SDL_DisableScreenSaver() : SDL_EnableScreenSaver();
  }

  void showWarning(const std::string& line, TimePoint now) override {
    ui_.showMessage(printable(line), now, kWarningTime);
    stale_ = true;
  }

  Painter& painter() override { return painter_; }

 private:
  // Holds all that is visible and can change without the user's input. A difference calls for a redraw.
  struct VisibleState {
    std::shared_ptr<const CachedPicture> picture;
    std::shared_ptr<const CachedPicture> before;
    std::optional<std::tuple<int64_t, Extent, bool>> textInputs;  // what the overlay's text depends on, if any shows
    std::pair<size_t, ptrdiff_t> bookmarks;                       // their number and the current one, if they show
    InputOverlay input;
    Timeline::Previews previews;
    std::string subtitles;
    std::string liveSign;

    bool operator==(const VisibleState&) const = default;
  };

  void fitView() {
    const std::shared_ptr<const CachedPicture>& picture = playback_.transport().picture();
    ui_.view.setWindow(window_.size());
    ui_.view.setVideo(picture ? *picture->video : playback_.firstVideo());
  }

  // It hides while a rectangle is dragged, which may reach to the bottom of the picture.
  [[nodiscard]] bool timelineShows(TimePoint now) const {
    const bool hovering = ui_.pointer && controls_.timeline().contains(*ui_.pointer);
    return !ui_.selecting && (now < ui_.timelineUntil || ui_.scrubbing || hovering);
  }

  // Returns the text that is due, and plans to wake when it changes.
  std::string lookUpSubtitles(TimePoint now) {
    const Clock& clock = playback_.transport().clock();
    Subtitles::Shown shown = playback_.subtitles().at(clock.at(now));
    subtitlesChangeAt_.reset();
    if (shown.until && clock.running())
      subtitlesChangeAt_ = clock.when(std::min(*shown.until, playback_.frameTable().extent().end));
    return std::move(shown.text);
  }

  void draw(TimePoint now, bool timeline) {
    fitView();
    const int density = window_.density();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClearColor(0, 0, 0, 1);
    if (drawn_.picture) {
      painter_.draw({drawn_.picture, drawn_.before, window_.size(), ui_.view.rect(), kChequerSide * density});
      if (painter_.uploadedBytes() > 0) uploaded_ = painter_.uploadedBytes();
    } else {
      glClear(GL_COLOR_BUFFER_BIT);
    }
    drawOverlays(now, timeline);
    SDL_ShowCursor(timeline || ui_.selecting || !window_.fullscreen() ? SDL_ENABLE : SDL_DISABLE);
    window_.swap();
  }

  void drawOverlays(TimePoint now, bool timeline) {
    const bool message = now < ui_.messageUntil;
    const bool list = ui_.bookmarkList.isOpen();
    const bool labels =
        ui_.selection.region || !drawn_.subtitles.empty() || !drawn_.liveSign.empty() || drawn_.input != InputOverlay{};
    if (!timeline && !message && !list && !labels && !ui_.statistics && ui_.helpPage == 0) return;
    if (!overlayRenderer_) overlayRenderer_.emplace();
    const Size size = window_.size();
    Pen pen(*overlayRenderer_, size, window_.density());
    if (ui_.selection.region) drawRegion(pen, *ui_.selection.region, ui_.view);
    const int bottom = drawSubtitles(pen, drawn_.subtitles, timeline ? controls_.timeline().strip.y : size.height);
    drawInput(pen, drawn_.input, ui_.view, bottom);
    if (!drawn_.liveSign.empty())
      drawLiveSign(pen, drawn_.liveSign + (wasLive_ ? "" : ". End returns to live."), wasLive_);
    if (list) ui_.bookmarkList.draw(pen, controls_.updateList(), ui_.pointer);
    if (timeline) timeline_.draw(pen, controls_.timeline());
    Overlay overlay(pen);
    if (ui_.helpPage > 0 && !overlay.addPage(keyHelp(), ui_.helpPage, {"?", "more keys"})) ui_.helpPage = 0;
    if (message) overlay.addBox({{"", ui_.message}});
    if (ui_.statistics && drawn_.picture) overlay.addBox(statisticsRows(playback_, ui_, renderer_, uploaded_));
  }

  // Finds the next time at which an overlay disappears or its clock ticks.
  void planRedraw(TimePoint now, bool timeline) {
    redrawAt_.reset();
    const bool ticking =
        (timeline || ui_.statistics) && !playback_.transport().paused() && !playback_.transport().atEnd();
    for (const TimePoint moment :
         {ui_.timelineUntil, ui_.messageUntil, liveSignUntil_, ticking ? now + kClockPeriod : now}) {
      if (moment > now) redrawAt_ = std::min(redrawAt_.value_or(moment), moment);
    }
  }

  std::string saveStill() {
    const Transport& transport = playback_.transport();
    if (!transport.picture()) return "No frame yet";
    try {
      Canvas canvas(painter_);
      canvas.draw(transport.picture(), Canvas::Alpha::kKept);
      const std::string name = freeStillName(input_, transport.position().frame);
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
  std::optional<OverlayRenderer> overlayRenderer_;
  UiState ui_;
  Controls controls_;
  Timeline timeline_;
  VisibleState drawn_;
  bool stale_ = true;  // An event or a warning calls for a redraw.
  std::optional<TimePoint> redrawAt_;
  std::optional<TimePoint> lookUpAt_;
  std::optional<TimePoint> subtitlesChangeAt_;
  bool wasLive_ = false;  // Playing was at the present of a live recording when it was last presented.
  TimePoint liveSignUntil_;
  size_t uploaded_ = 0;  // in bytes, for the last picture that needed an upload
};

}  // namespace

std::unique_ptr<VideoOutput> makeWindowOutput(Playback& playback, const WindowSettings& settings,
                                              const Context& context) {
  return std::make_unique<WindowOutput>(playback, settings, context);
}

}  // namespace rdv::player
