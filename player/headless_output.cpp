#include "player/headless_output.h"

#include <condition_variable>
#include <mutex>

#include "player/draw/canvas.h"
#include "player/draw/headless.h"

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

  void wait(std::optional<Moment> until) override {
    std::unique_lock lock(mutex_);
    waking_.wait_until(lock, until.value_or(Moment::max()), [&] { return woken_; });
    woken_ = false;
  }

  bool control(Moment /*now*/) override { return true; }

  void present(Moment /*now*/, bool always) override {
    const std::shared_ptr<const CachedPicture>& shot = playback_.transport().shot();
    if (!shot || (std::exchange(drawn_, shot->picture) == shot->picture && !always)) return;
    canvas_.draw(shot, Canvas::Alpha::kChequered);
    glFinish();  // or a driver might queue frames without end, or never draw those that are drawn over
  }

  void announce(const std::string& /*line*/, Moment /*now*/) override {}
  Painter& painter() override { return painter_; }

 private:
  Playback& playback_;
  HeadlessContext context_;
  Painter painter_;
  Canvas canvas_{painter_};
  std::optional<int64_t> drawn_;
  std::mutex mutex_;
  std::condition_variable waking_;
  bool woken_ = false;
};

}  // namespace

std::unique_ptr<VideoOutput> makeHeadlessOutput(Playback& playback, DeviceRequest device) {
  return std::make_unique<HeadlessOutput>(playback, device);
}

}  // namespace rdv::player
