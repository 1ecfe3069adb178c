#include "pipeline/write/encoder_thread.h"

#include <gtest/gtest.h>

#include <semaphore>

namespace rdv::test {
namespace {

// The encoder's thread stops after each batch until the test lets it go on.
class EncoderThreadTest : public testing::Test {
 protected:
  void push(bool changed) {
    StreamItem item{.frame = {.video = video_, .time = {ticks_++, 1}, .picture = picture_.view()}};
    if (!changed) item.changes.emplace();
    thread_.push(std::move(item));
  }
  void awaitBatch() { encoded_.acquire(); }
  void resume() { resumed_.release(); }

  int64_t finishAndCountHurried() {
    resumed_.release(ticks_);
    thread_.finish();
    return thread_.hurriedPictures();
  }

 private:
  PictureFormat format_{64, 64, {.name = "gray", .planes = {PlaneLayout::of({{Role::kLuma, 8}})}}};
  std::shared_ptr<const VideoDescription> video_ = std::make_shared<VideoDescription>(screenVideo(format_, {1, 30}));
  Picture picture_{format_};
  int64_t ticks_ = 0;
  std::counting_semaphore<> encoded_{0};
  std::counting_semaphore<> resumed_{0};
  EncoderThread thread_{{}, {.device = {DeviceRequest::Kind::kCpu}}, format_, 8, [this](PacketBatch& /*batch*/) {
                          encoded_.release();
                          resumed_.acquire();
                        }};
};

TEST_F(EncoderThreadTest, NothingIsHurriedWhileTheEncoderKeepsUp) {
  for (int i = 0; i < 5; ++i) {
    push(true);
    awaitBatch();
    resume();
  }
  EXPECT_EQ(finishAndCountHurried(), 0);
}

TEST_F(EncoderThreadTest, APictureIsHurriedOnlyIfAnotherWaitsBehindIt) {
  push(true);
  awaitBatch();
  for (const bool changed : {true, false, true, true, false, false}) push(changed);
  EXPECT_EQ(finishAndCountHurried(), 2);
}

}  // namespace
}  // namespace rdv::test
