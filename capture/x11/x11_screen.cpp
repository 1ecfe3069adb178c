// The Damage extension tells which rectangles were drawn in since the last grab, and only those are read; without it,
// every grab reads all pixels. A grab handles the pending events, and locates the target again if it may have moved. If
// anything has changed, it starts a new picture, erases the cursor, reads the damaged rectangles, and draws the cursor.
#include "capture/x11/x11_screen.h"

#include <xcb/damage.h>
#include <xcb/xfixes.h>

#include <span>
#include <utility>

#include "capture/x11/cursor.h"
#include "capture/x11/pixel_reader.h"
#include "capture/x11/selection.h"
#include "core/advice.h"
#include "core/picture/region.h"

namespace rdv::capture {
namespace {

// The server refuses reads for a moment while the target changes its size, so they are tried again. After this many
// refusals the capture fails, since the picture would otherwise seem frozen.
constexpr int kMaxRefusals = 30;

std::string xwaylandAdvice() {
  return "this X display is part of a Wayland desktop, and shows only its X11 windows" + advise(Advice::kRecordWayland);
}

class X11Screen final : public Screen {
 public:
  X11Screen(const ScreenOptions& options, std::function<bool()> stopping)
      : x_(options.display, std::move(stopping)),
        target_(x_, options.select ? withSelection(x_, options) : options),
        watchesMonitor_(options.monitor.has_value()) {
    if (x_.isXwayland() && target_.window() == x_.root()) warn(xwaylandAdvice());
    const bool fixes = x_.startXFixes();
    if (options.cursor && fixes) cursor_.emplace(x_);
    if (options.cursor && !fixes) warn("the cursor is not drawn, since the X server lacks XFixes");
    if (!options.damage || !x_.startDamage()) return;
    xcb_damage_create(x_.get(), damage_ = x_.newId(), target_.window(), XCB_DAMAGE_REPORT_LEVEL_NON_EMPTY);
    xcb_xfixes_create_region(x_.get(), damagedRegion_ = x_.newId(), 0, nullptr);
  }

 private:
  // Updates the picture. If the server refuses a read or the monitor moves, it locates the target again and retries.
  Grab read() override {
    std::vector<Region> changed;
    for (int refusals = 0; !update(changed) || monitorHasMoved(); moved_ = true) {
      target_.invalidatePixmap();
      if (++refusals < kMaxRefusals) continue;
      throw Error(ErrorKind::kFailed, x_.isXwayland() ? xwaylandAdvice() : "the X server refuses to give the pixels");
    }
    if (source_) {
      shown_ = reader_->picture();
      place_ = {target_.window(), source_->area.x, source_->area.y};
      if (shownFormat_ != reader_->format()) shownFormat_ = reader_->format();
    } else {
      changed.clear();
    }
    if (!shown_) throw Error(ErrorKind::kFailed, "the window is not showing");
    std::erase_if(changed, isEmpty);
    return {&shownFormat_, shown_, std::move(changed), place_};
  }

  // If the monitor changed during the read, another one may have taken its place, and those pixels must not be used.
  bool monitorHasMoved() {
    if (watchesMonitor_) handleEvents();
    return watchesMonitor_ && moved_;
  }

  void handleEvents() {
    while (const XcbPtr<xcb_generic_event_t> event = x_.nextEvent()) {
      damaged_ = damaged_ || (damage_ != XCB_NONE &&
                              eventType(*event) == x_.extension(xcb_damage_id)->first_event + XCB_DAMAGE_NOTIFY);
      moved_ = target_.handleEvent(*event) || moved_;
      if (cursor_) cursor_->handleEvent(*event);
    }
  }

  // Returns the regions to read, which with `all` is the whole picture. The damage is cleared before the pixels are
  // read, so that a drawing in between is reported next time.
  std::vector<Region> takeDamage(const CaptureArea& source, bool all) {
    const Region whole{0, 0, source.area.width, source.area.height};
    if (damage_ == XCB_NONE) return {whole};
    if (!std::exchange(damaged_, false) && !all) return {};
    xcb_damage_subtract(x_.get(), damage_, XCB_NONE, damagedRegion_);
    const auto parts = x_.reply(xcb_xfixes_fetch_region_reply, xcb_xfixes_fetch_region(x_.get(), damagedRegion_));
    if (all || !parts) return {whole};
    std::vector<Region> regions;
    for (const xcb_rectangle_t& r : std::span(xcb_xfixes_fetch_region_rectangles(parts.get()),
                                              xcb_xfixes_fetch_region_rectangles_length(parts.get()))) {
      regions.push_back(intersection({r.x - source.area.x, r.y - source.area.y, r.width, r.height}, whole));
    }
    std::erase_if(regions, isEmpty);
    return regions;
  }

  // Updates the picture and appends to `changed`. Returns false if the server has refused a read. A hidden window keeps
  // its last picture.
  bool update(std::vector<Region>& changed) {
    handleEvents();
    const bool relocated = std::exchange(moved_, false) || target_.isAway();
    if (relocated) source_ = target_.locate();
    if (!source_) return true;
    const bool cursorMoved = cursor_ && cursor_->update(target_.window(), source_->area);
    std::vector<Region> regions = takeDamage(*source_, relocated);
    if (regions.empty() && !cursorMoved) return true;
    const PictureFormat format{source_->area.width, source_->area.height, source_->layout};
    // A reader for a new format replaces the old one only once it has read a picture.
    std::unique_ptr<PixelReader> fresh;
    if (!reader_ || reader_->format() != format) {
      if (std::max(format.width, format.height) > kMaxSide)
        throw Error(ErrorKind::kFailed, "the screen has more than 16384 pixels a side");
      fresh = std::make_unique<PixelReader>(x_, format);
    }
    PixelReader& reader = fresh ? *fresh : *reader_;
    reader.startPicture(regions);
    const MutablePictureView& picture = reader.picture()->mutableView();
    if (cursor_ && !fresh) reader.noteChange(changed.emplace_back(cursor_->erase(format, picture)));
    const bool done = reader.read(*source_, regions);
    if (fresh && !done) return false;
    if (fresh) {
      reader_ = std::move(fresh);
      changed.clear();
    }
    changed.insert(changed.end(), regions.begin(), regions.end());
    if (cursor_) reader.noteChange(changed.emplace_back(cursor_->draw(format, picture)));
    return done;
  }

  Connection x_;
  CaptureTarget target_;
  bool watchesMonitor_;
  std::optional<Cursor> cursor_;
  xcb_damage_damage_t damage_ = XCB_NONE;
  xcb_xfixes_region_t damagedRegion_ = XCB_NONE;  // Receives the damage when that is cleared.
  std::optional<CaptureArea> source_;             // nothing while the target is hidden or away
  std::unique_ptr<PixelReader> reader_;
  // The result of the last grab. The reader's picture may be newer, and hold pixels that must not be used.
  std::shared_ptr<const Picture> shown_;
  PictureFormat shownFormat_;
  X11Place place_;
  bool moved_ = true;  // The target must be located again.
  bool damaged_ = false;
};

}  // namespace

std::unique_ptr<Screen> openX11Screen(const ScreenOptions& options, std::function<bool()> stopping) {
  return std::make_unique<X11Screen>(options, std::move(stopping));
}

}  // namespace rdv::capture
