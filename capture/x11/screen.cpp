#include "capture/screen.h"

#include <xcb/damage.h>
#include <xcb/xfixes.h>

#include <span>
#include <utility>

#include "capture/x11/cursor.h"
#include "capture/x11/pixel_reader.h"
#include "capture/x11/selection.h"
#include "core/region.h"

namespace rdv::capture {
namespace {

// The server refuses a read for a moment while a size changes. If it keeps refusing, the picture would seem frozen.
constexpr int kMaxRefusals = 30;

}  // namespace

class Screen::State {
 public:
  State(const ScreenOptions& options, std::function<bool()> stopping)
      : x_(options.display, std::move(stopping)),
        target_(x_, options.select ? withSelection(x_, options) : options),
        watchesMonitor_(options.monitor.has_value()) {
    if (x_.onWayland() && target_.window() == x_.root()) warnings.emplace_back(waylandAdvice());
    const bool fixes = x_.startXFixes();
    if (options.cursor && fixes) cursor_.emplace(x_);
    if (options.cursor && !fixes) warnings.emplace_back("the cursor is not drawn, since the X server lacks XFixes");
    if (!options.damage || !x_.startDamage()) return;
    xcb_damage_create(x_.get(), damage_ = x_.newId(), target_.window(), XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY);
    xcb_xfixes_create_region(x_.get(), parts_ = x_.newId(), 0, nullptr);
  }

  std::optional<Grab> grab() {
    if (ending) return std::nullopt;
    try {
      return read();
    } catch (const Error& error) {
      if (!started_) throw;
      ending = {error.cause(), dynamic_cast<const WindowClosed*>(&error) != nullptr};
      return std::nullopt;
    }
  }

  std::vector<std::string> warnings;
  std::optional<Ending> ending;

 private:
  Grab read() {
    std::vector<Region> changed;
    for (int refusals = 0; !update(changed) || monitorHasMoved(); moved_ = true) {
      target_.forgetPixmap();
      if (++refusals < kMaxRefusals) continue;
      throw Error(ErrorKind::kFailed, x_.onWayland() ? waylandAdvice() : "the X server refuses to give the pixels");
    }
    if (!spot_) changed.clear();
    if (!reader_) throw Error(ErrorKind::kFailed, "the window is not showing");
    started_ = true;
    std::erase_if(changed, isEmpty);
    return {&reader_->format(), reader_->picture(), std::move(changed)};
  }

  // A monitor that changed during the read may have left its place to another, whose pixels must not be used.
  bool monitorHasMoved() {
    if (watchesMonitor_) noteEvents();
    return watchesMonitor_ && moved_;
  }

  void noteEvents() {
    while (const Owned<xcb_generic_event_t> event = x_.nextEvent()) {
      damaged_ = damaged_ || (damage_ != XCB_NONE &&
                              typeOf(*event) == x_.extension(xcb_damage_id)->first_event + XCB_DAMAGE_NOTIFY);
      moved_ = target_.note(*event) || moved_;
      if (cursor_) cursor_->note(*event);
    }
  }

  // Forgets the damage before the pixels are read, so that none can slip between.
  std::vector<Region> takeDamage(const CaptureArea& spot, bool all) {
    const Region whole{0, 0, spot.area.width, spot.area.height};
    if (damage_ == XCB_NONE) return {whole};
    if (!std::exchange(damaged_, false) && !all) return {};
    xcb_damage_subtract(x_.get(), damage_, XCB_NONE, parts_);
    const auto parts = x_.reply(xcb_xfixes_fetch_region_reply, xcb_xfixes_fetch_region(x_.get(), parts_));
    if (all || !parts) return {whole};
    std::vector<Region> regions;
    for (const xcb_rectangle_t& r : std::span(xcb_xfixes_fetch_region_rectangles(parts.get()),
                                              xcb_xfixes_fetch_region_rectangles_length(parts.get()))) {
      regions.push_back(intersection({r.x - spot.area.x, r.y - spot.area.y, r.width, r.height}, whole));
    }
    std::erase_if(regions, isEmpty);
    return regions;
  }

  // False if the server has refused. A hidden window keeps its last picture.
  bool update(std::vector<Region>& changed) {
    noteEvents();
    const bool relocated = std::exchange(moved_, false) || target_.isAway();
    if (relocated) spot_ = target_.locate();
    if (!spot_) return true;
    const bool cursorMoved = cursor_ && cursor_->follow(target_.window(), spot_->area);
    std::vector<Region> regions = takeDamage(*spot_, relocated);
    if (regions.empty() && !cursorMoved) return true;
    if (cursor_ && reader_) changed.push_back(cursor_->erase(reader_->format(), reader_->picture()));
    const PictureFormat format{spot_->area.width, spot_->area.height, spot_->layout};
    // A new picture replaces the old only once it has been read.
    std::unique_ptr<PixelReader> fresh;
    if (!reader_ || reader_->format() != format) {
      if (std::max(format.width, format.height) > kMaxSide)
        throw Error(ErrorKind::kFailed, "the screen has more than 16384 pixels a side");
      fresh = std::make_unique<PixelReader>(x_, format);
    }
    const bool done = (fresh ? fresh : reader_)->read(*spot_, regions);
    if (fresh && !done) return false;
    if (fresh) {
      reader_ = std::move(fresh);
      changed.clear();
    }
    changed.insert(changed.end(), regions.begin(), regions.end());
    if (cursor_) changed.push_back(cursor_->draw(format, reader_->picture()));
    return done;
  }

  Connection x_;
  Target target_;
  bool watchesMonitor_;
  std::optional<Cursor> cursor_;
  xcb_damage_damage_t damage_ = XCB_NONE;
  xcb_xfixes_region_t parts_ = XCB_NONE;
  std::optional<CaptureArea> spot_;
  std::unique_ptr<PixelReader> reader_;
  bool moved_ = true;
  bool damaged_ = false;
  bool started_ = false;
};

Screen::Screen(const ScreenOptions& options, std::function<bool()> stopping)
    : state_(std::make_unique<State>(options, std::move(stopping))) {}
Screen::~Screen() = default;

std::optional<Grab> Screen::grab() { return state_->grab(); }
const std::optional<Ending>& Screen::ending() const { return state_->ending; }
std::vector<std::string> Screen::takeWarnings() { return std::exchange(state_->warnings, {}); }

}  // namespace rdv::capture
