// Each output that shows a part of the area has one request for a frame open, which the compositor answers when
// something changes. A grab draws the frames that have arrived, and asks for the next ones. So an idle screen costs
// nothing, and the compositor copies at most one frame for each grab.
#include "capture/wayland/wlroots/wlroots_screen.h"

#include <algorithm>
#include <cmath>
#include <list>
#include <utility>

#include "capture/wayland/wlroots/output_copier.h"
#include "core/advice.h"
#include "core/picture/region_text.h"

namespace rdv::capture {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kFirstFrameTimeout{10};
// A frame shows the first change after the previous grab. If that grab is longer ago than this, as after a pause, the
// frame may be long out of date, and the grab waits for a new one. That takes one refresh of the monitor.
constexpr std::chrono::milliseconds kMaxFrameAge{150};
constexpr std::chrono::milliseconds kRefreshTimeout{500};
constexpr std::chrono::milliseconds kWaitStep{5};
// See `settle`. It waits for about one refresh, and only after a frame in which nothing has changed.
constexpr std::chrono::milliseconds kSettlingTimeout{20};
constexpr std::chrono::milliseconds kSettlingPeriod{500};

// Tells which part of an output's upright buffer is captured, and where it lies in the picture.
struct Placement {
  Region part;
  int x = 0;
  int y = 0;
};

int scaled(int length, double scale) { return static_cast<int>(std::lround(length * scale)); }

// Returns how many pixels of the output's frame make a logical unit.
double scaleOf(const OutputCopier& copier) {
  return static_cast<double>(copier.buffer().uprightSize().width) / copier.output().region.width;
}

// Returns the pixels of the output's upright frame that show the area, and at least one.
Region pixelsShowing(const Region& area, const OutputCopier& copier) {
  const Region& whole = copier.output().region;
  const Region part = translated(intersection(area, whole), -whole.x, -whole.y);
  const Size size = copier.buffer().uprightSize();
  // The logical size is rounded, so each axis has its own scale.
  const double scaleX = scaleOf(copier);
  const double scaleY = static_cast<double>(size.height) / whole.height;
  const int x = std::min(scaled(part.x, scaleX), size.width - 1);
  const int y = std::min(scaled(part.y, scaleY), size.height - 1);
  return {x, y, std::max(scaled(part.x + part.width, scaleX) - x, 1),
          std::max(scaled(part.y + part.height, scaleY) - y, 1)};
}

class WlrootsScreen final : public Screen {
 public:
  WlrootsScreen(const ScreenOptions& options, std::function<bool()> stopping)
      : compositor_(std::move(stopping)),
        target_(options.monitor, options.region, compositor_.listing().monitors),
        cursor_(options.cursor),
        usesDamage_(options.damage) {
    if (compositor_.screenCopy() == nullptr || compositor_.sharedMemory() == nullptr) {
      throw Error(ErrorKind::kFailed,
                  "the compositor lacks wlroots' screen-copy protocol" + advise(Advice::kUsePortal));
    }
  }

 private:
  Grab read() override {
    const bool paused = Clock::now() - lastGrab_ > kMaxFrameAge;
    if (!canvas_.hasPicture()) {
      awaitFirstPicture();
    } else if (update(paused)) {
      if (paused) {
        awaitFrames(kRefreshTimeout, [&] { return std::ranges::none_of(copiers_, &OutputCopier::isCopyingAtOnce); });
      } else if (usesDamage_ && !canvas_.hasChanges() && Clock::now() - lastSettling_ > kSettlingPeriod) {
        settle();
      }
    }
    lastGrab_ = Clock::now();
    return canvas_.take();
  }

  void awaitFirstPicture() {
    const Clock::time_point deadline = Clock::now() + kFirstFrameTimeout;
    for (update(); !canvas_.hasPicture(); update()) {
      if (Clock::now() > deadline)
        throw Error(ErrorKind::kFailed, "the compositor gives no picture; a monitor may be switched off");
      compositor_.dispatch(kWaitStep);
    }
  }

  // While no request is open, sway shows a full-screen window directly, and it reports each switch from that as damage.
  // An idle screen would thus be copied at every grab. Following one frame with the next request at once ends that.
  void settle() {
    lastSettling_ = Clock::now();
    awaitFrames(kSettlingTimeout, [&] { return std::ranges::any_of(copiers_, &OutputCopier::isReady); });
  }

  void awaitFrames(std::chrono::milliseconds timeout, const std::function<bool()>& arrived) {
    const Clock::time_point deadline = Clock::now() + timeout;
    while (!arrived() && Clock::now() < deadline) compositor_.dispatch(kWaitStep);
    update();
  }

  // Draws the frames that have arrived, and asks for the next ones. Returns whether it has asked for any. Frames that
  // are `outdated` may show what a pause was meant to hide, so they are dropped, and whole new ones are asked for.
  bool update(bool outdated = false) {
    // The round trip brings the rest of a change of layout, which a frame may have overtaken.
    if (compositor_.dispatch()) compositor_.roundTrip();
    const bool reshaped = !placements_.empty() && std::ranges::any_of(copiers_, &OutputCopier::hasNewShape);
    if (outputs_ != compositor_.outputs() || target_.isAway() || reshaped) locate();
    if (!outdated && placements_.empty() && !copiers_.empty() && std::ranges::all_of(copiers_, &OutputCopier::isReady))
      arrange();
    const bool arranged = !placements_.empty();
    if (arranged && !outdated) draw();
    bool requested = false;
    for (OutputCopier& copier : copiers_) {
      if (copier.isWaiting() || (copier.isReady() && !arranged && !outdated)) continue;
      copier.request(usesDamage_ && !outdated);
      requested = true;
    }
    if (requested) compositor_.roundTrip();
    for (OutputCopier& copier : copiers_) copier.supplyBuffer();
    compositor_.flush();
    return requested;
  }

  // Starts over with the outputs that now show the area. The last picture stays until their frames have come.
  void locate() {
    outputs_ = compositor_.outputs();
    copiers_.clear();
    placements_.clear();
    const Listing listing = compositor_.listing();
    const std::optional<Region> area = target_.locate(listing.screen, listing.monitors);
    if (!area) return;
    area_ = *area;
    for (const Output& output : *outputs_) {
      if (target_.monitor().value_or(output.name) == output.name && !isEmpty(intersection(output.region, area_)))
        copiers_.emplace_back(compositor_, output, cursor_);
    }
    if (copiers_.empty()) throw Error(ErrorKind::kFailed, "no monitor shows the region " + regionText(area_));
  }

  // Gives each output its place in the picture. No pixel is resampled: the places follow the largest scale, and an
  // output with a smaller scale fills only the top left of its place.
  void arrange() {
    Region shown;
    double scale = 0;
    const int depth = copiers_.front().buffer().format.depth;
    for (const OutputCopier& copier : copiers_) {
      if (copier.buffer().format.depth != depth)
        throw Error(ErrorKind::kFailed,
                    "monitors of different depths cannot share a recording" + advise(Advice::kListMonitors));
      shown = boundingBox(shown, intersection(copier.output().region, area_));
      scale = std::max(scale, scaleOf(copier));
    }
    Region whole;
    for (const OutputCopier& copier : copiers_) {
      const Region logical = intersection(copier.output().region, area_);
      const Placement& placement = placements_.emplace_back(Placement{
          pixelsShowing(area_, copier), scaled(logical.x - shown.x, scale), scaled(logical.y - shown.y, scale)});
      whole = boundingBox(whole, {placement.x, placement.y, placement.part.width, placement.part.height});
    }
    canvas_.reset({whole.width, whole.height}, depth);
  }

  void draw() {
    auto placement = placements_.begin();
    for (const OutputCopier& copier : copiers_) {
      if (copier.isReady()) canvas_.draw(copier.buffer(), placement->part, placement->x, placement->y, copier.damage());
      ++placement;
    }
  }

  Compositor compositor_;
  ScreenArea target_;
  bool cursor_;
  bool usesDamage_;
  std::optional<std::vector<Output>> outputs_;  // as they were when the area was located
  Region area_;                                 // in logical coordinates
  std::list<OutputCopier> copiers_;
  std::vector<Placement> placements_;  // one for each copier, once all have had a frame
  Canvas canvas_;
  Clock::time_point lastGrab_;
  Clock::time_point lastSettling_;
};

}  // namespace

std::unique_ptr<Screen> openWlrootsScreen(const ScreenOptions& options, std::function<bool()> stopping) {
  if (options.select) {
    throw Error(ErrorKind::kFailed, "the screen-copy protocol has no way to select" + advise(Advice::kSelectWithSlurp));
  }
  return std::make_unique<WlrootsScreen>(options, std::move(stopping));
}

}  // namespace rdv::capture
