#include "player/headless_output.h"

#include <condition_variable>
#include <mutex>

#include "player/draw/canvas.h"
#include "player/draw/headless_context.h"

namespace rdv::player {
namespace {

class HeadlessOutput final : public VideoOutput {
 public:
  HeadlessOutput(Playback& playback, DeviceRequest device) : playback_(playback), context_(device) {}

  void wake() override {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    waking_.notify_one();
  }

  void wait(std::optional<TimePoint> until) override {
    std::unique_lock lock(mutex_);
    waking_.wait_until(lock, until.value_or(TimePoint::max()), [&] { return woken_; });
    woken_ = false;
  }

  bool handleInput(TimePoint /*now*/) override { return true; }

  void present(TimePoint /*now*/, bool always) override {
    const std::shared_ptr<const CachedPicture>& picture = playback_.transport().picture();
    if (!picture || (std::exchange(drawn_, picture->number) == picture->number && !always)) return;
    canvas_.draw(picture, Canvas::Alpha::kChequered);
    // Without this wait, a driver might queue frames without end, or skip those that are drawn over.
    glFinish();
  }

  void showWarning(const std::string& /*line*/, TimePoint /*now*/) override {}
  Painter& painter() override { return painter_; }

 private:
  Playback& playback_;
  HeadlessContext context_;
  Painter painter_;
  Canvas canvas_{painter_};
  std::optional<int64_t> drawn_;  // the number of the last picture that was drawn
  std::mutex mutex_;
  std::condition_variable waking_;
  bool woken_ = false;
};

}  // namespace

std::unique_ptr<VideoOutput> makeHeadlessOutput(Playback& playback, DeviceRequest device) {
  return std::make_unique<HeadlessOutput>(playback, device);
}

}  // namespace rdv::player
