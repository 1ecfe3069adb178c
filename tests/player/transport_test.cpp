// Tests Clock and Transport without threads, on a frame table and a cache that the tests fill by hand.
#include "player/play/transport.h"

#include <gmock/gmock.h>

namespace rdv::player {
namespace {

using std::chrono::milliseconds;

constexpr TimePoint moment(int ms) { return TimePoint() + milliseconds(ms); }

TEST(Clock, KeepsItsPlaceThroughHoldsAndChangesOfSpeed) {
  Clock clock;
  clock.holdAt(5 * kOneSecond);
  EXPECT_EQ(clock.at(moment(900)), 5 * kOneSecond);
  clock.run(moment(1000));
  clock.setSpeed(4, moment(2000));
  EXPECT_EQ(clock.at(moment(2500)), 8 * kOneSecond);
  EXPECT_EQ(clock.when(10 * kOneSecond), moment(3000));
  EXPECT_GT(clock.when(INT64_MAX / 2), moment(1'000'000'000));
}

class Playing : public testing::Test {
 protected:
  // Adds a frame of 100 ms for each letter: K is a key frame, d a delta, t a tiny delta, '.' a repeat and x a lost
  // frame. With `ready`, the pictures are also put into the cache.
  void record(std::string_view frames, bool ready = true) {
    for (const char letter : frames) {
      if (letter == 'x') {
        frameTable.add(Loss{.cause = "a hole", .firstFrame = next_++});
      } else {
        add(letter, {100 * next_, 100}, ready);
      }
    }
  }

  void add(char letter, FrameTime time, bool ready = true) {
    const FrameKind kind = letter == 'K' ? FrameKind::kKey : letter == '.' ? FrameKind::kRepeat : FrameKind::kDelta;
    const std::vector<uint8_t> data(letter == 't' ? 20 : 1000);
    frameTable.add({next_, time, {kind, static_cast<uint64_t>(next_ + 7), data}}, {1, 1000});
    if (ready && letter != '.') addToCache(next_);
    ++next_;
  }

  void addToCache(int64_t picture) { cache.put(std::make_shared<CachedPicture>(CachedPicture{.number = picture})); }

  Transport& start(const PlaySettings& settings = {}, bool ended = true) {
    frameTable.setEnded(ended, false);
    transport_.emplace(frameTable, cache, settings);
    at(0);
    return *transport_;
  }

  // Updates the transport at that time, and returns the frame that then shows.
  int64_t at(int ms) {
    do {
      transport_->update(moment(ms));
    } while (transport_->nextUpdate() == moment(ms));
    return transport_->position().frame;
  }

 public:
  FrameTable frameTable{std::nullopt, kDefaultMaxMemory};
  PictureCache cache;

 private:
  std::optional<Transport> transport_;
  int64_t next_ = 0;
};

TEST_F(Playing, FramesShowAtTheirTimesAndRepeatsCauseNoWork) {
  record("Kd.......d.");
  const Transport& transport = start();
  EXPECT_EQ(transport.nextUpdate(), moment(100));
  EXPECT_EQ(at(99), 0);
  EXPECT_EQ(at(100), 1);
  EXPECT_EQ(transport.nextUpdate(), moment(900));
  EXPECT_EQ(at(900), 9);
  EXPECT_EQ(transport.nextUpdate(), moment(1100));
  EXPECT_FALSE(transport.atEnd());
  EXPECT_EQ(at(1100), 10);
  EXPECT_TRUE(transport.atEnd());
  EXPECT_EQ(transport.nextUpdate(), std::nullopt);
  EXPECT_EQ(transport.progress().frames, 11);
  EXPECT_EQ(transport.progress().dropped, 0);
}

TEST_F(Playing, APauseHoldsTheFrameAndWaitsForNothing) {
  record("K....ddddd");
  Transport& transport = start({.speed = 2});
  EXPECT_EQ(at(175), 3);
  transport.togglePause();
  EXPECT_EQ(at(5000), 3);
  EXPECT_EQ(transport.nextUpdate(), std::nullopt);
  transport.togglePause();
  at(5000);
  EXPECT_EQ(transport.nextUpdate(), moment(5075));
}

TEST_F(Playing, SeeksLandOnTheFrameOfThatTimeAndAddUp) {
  record("KdddddddddKddddddddd");
  Transport& transport = start({.from = 450 * kOneMillisecond, .paused = true});
  EXPECT_EQ(at(0), 4);
  for (int i = 0; i < 3; ++i) transport.seekBy(250 * kOneMillisecond);
  EXPECT_EQ(at(0), 12);
  transport.seekBy(-1);
  transport.step(-2);
  EXPECT_EQ(at(0), 9);
  transport.seekBy(60 * kOneSecond);
  EXPECT_EQ(at(0), 19);
  transport.seekBy(-60 * kOneSecond);
  EXPECT_EQ(at(0), 0);
}

TEST_F(Playing, StepsVisitFramesOfEqualOrFallingTime) {
  for (const int64_t pts : {0, 0, 50, 50, 20, 90}) add(pts == 0 ? 'K' : 'd', {pts, 10});
  Transport& transport = start({.paused = true});
  for (int64_t frame = 0; frame < 6; ++frame) {
    EXPECT_EQ(at(0), frame);
    transport.step(1);
  }
  EXPECT_EQ(at(0), 5);
  transport.seekTo(60 * kOneMillisecond);
  EXPECT_EQ(at(0), 4);
}

TEST_F(Playing, ChangeStepsPassOverRepeats) {
  record("K...d..d..");
  Transport& transport = start({.frame = 5, .paused = true});
  for (const auto& [direction, frame] : {std::pair{-1, 4}, {-1, 0}, {-1, 0}, {1, 4}, {1, 7}, {1, 7}}) {
    transport.stepChanges(direction);
    EXPECT_EQ(at(0), frame);
  }
}

TEST_F(Playing, ASlowSeekIsCompletedAndThenOnlyTheLatestOne) {
  record("Kddddddddd", false);
  addToCache(0);
  Transport& transport = start({.paused = true});
  for (const int frame : {3, 5, 8}) {
    transport.seekTo(frame * 100 * kOneMillisecond);
    EXPECT_EQ(at(0), 0);
    EXPECT_EQ(cache.focus()->picture, 3);
  }
  addToCache(3);
  EXPECT_EQ(at(0), 3);
  EXPECT_EQ(cache.focus()->picture, 8);
}

TEST_F(Playing, ALateDecoderFirstCostsPicturesAndThenHoldsTheClock) {
  record("Kddddddddddd", false);
  addToCache(0);
  const Transport& transport = start();
  addToCache(1);
  addToCache(2);
  EXPECT_EQ(at(310), 2);
  EXPECT_EQ(transport.progress().dropped, 1);
  EXPECT_EQ(transport.nextUpdate(), moment(500));
  at(500);
  EXPECT_FALSE(transport.clock().running());
  addToCache(5);
  EXPECT_EQ(at(9000), 5);
  EXPECT_EQ(transport.nextUpdate(), moment(9100));
}

TEST_F(Playing, ItLoopsAndPlaysAgainFromTheEnd) {
  record("Kdd");
  Transport& transport = start({.loop = true});
  EXPECT_EQ(at(300), 0);
  EXPECT_EQ(at(400), 1);
  transport.setLoop(false);
  EXPECT_EQ(at(600), 2);
  transport.togglePause();
  EXPECT_EQ(at(2000), 0);
  EXPECT_EQ(at(2100), 1);
}

TEST_F(Playing, DamageIsReportedAndJumpedOver) {
  record("Kd.xxxxxKd");
  Transport& transport = start();
  at(100);
  EXPECT_EQ(transport.nextUpdate(), moment(300));
  EXPECT_THAT(transport.takeLosses(), testing::IsEmpty());
  EXPECT_EQ(at(300), 8);
  EXPECT_THAT(transport.takeLosses(), testing::Contains(testing::Field(&Loss::firstFrame, 3)));
  EXPECT_EQ(at(400), 9);
}

TEST_F(Playing, EveryWayAcrossDamageReportsIt) {
  record("Kd.xxxxxKd");
  Transport& transport = start({.frame = 9, .paused = true});
  transport.seekBy(-300 * kOneMillisecond);
  EXPECT_EQ(at(1), 2);
  EXPECT_THAT(transport.takeLosses(), testing::Not(testing::IsEmpty()));
  transport.stepChanges(1);
  EXPECT_EQ(at(2), 8);
  EXPECT_THAT(transport.takeLosses(), testing::Not(testing::IsEmpty()));
}

TEST_F(Playing, ALostStartIsReported) {
  record("xxKd");
  EXPECT_THAT(start().takeLosses(), testing::Contains(testing::Field(&Loss::firstFrame, 0)));
}

TEST_F(Playing, AStartInALostEndIsCalledDamage) {
  record("Kdxx");
  EXPECT_THAT([&] { start({.frame = 3}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("damaged beyond frame 1")));
}

TEST_F(Playing, TheLastPictureStaysWhileThereIsSound) {
  record("Kd");
  frameTable.addSound({.pts = 900, .duration = 100}, {1, 1000});
  const Transport& transport = start();
  EXPECT_EQ(at(999), 1);
  EXPECT_FALSE(transport.atEnd());
  at(1000);
  EXPECT_TRUE(transport.atEnd());
}

TEST_F(Playing, SpaceAfterASeekToTheEndPlaysAgain) {
  record("Kdd");
  Transport& transport = start({.paused = true});
  transport.seekTo(kOneSecond);
  EXPECT_EQ(at(1), 2);
  transport.togglePause();
  EXPECT_EQ(at(2), 0);
  EXPECT_FALSE(transport.paused());
}

TEST_F(Playing, LivePlayingKeepsUpExceptAfterASeekBack) {
  record("Kd");
  Transport& transport = start({}, false);
  transport.goLive();
  record("dddddddd");
  EXPECT_GE(at(20), 8);
  transport.seekTo(0);
  at(30);
  EXPECT_EQ(at(140), 1);
  transport.seekTo(100 * kOneSecond);
  at(150);
  record("dddddddddd");
  EXPECT_GE(at(160), 18);
}

TEST_F(Playing, ItWaitsAtTheEndOfAGrowingRecording) {
  record("Kd");
  const Transport& transport = start({}, false);
  EXPECT_EQ(at(3000), 1);
  EXPECT_FALSE(transport.atEnd());
  record("dd");
  EXPECT_EQ(at(4000), 2);
  EXPECT_EQ(transport.nextUpdate(), moment(4100));
}

TEST_F(Playing, AStartBeyondTheEndWaitsWhileMoreMayCome) {
  record("Kd");
  const Transport& transport = start({.frame = 3}, false);
  EXPECT_EQ(transport.picture(), nullptr);
  frameTable.setEnded(true, false);
  EXPECT_THROW(at(0), Error);
}

TEST_F(Playing, IdleStretchesAreJumpedDespiteABlinkingCaret) {
  record("Kdd....t....t....t....t....ddttt.....d....................d");
  Transport& transport = start();
  EXPECT_TRUE(transport.jumpIdle());
  EXPECT_EQ(at(0), 27);
  EXPECT_TRUE(transport.jumpIdle());
  EXPECT_EQ(at(0), 58);
  EXPECT_FALSE(transport.jumpIdle());
  const std::vector<float> levels = transport.activity().levels(6);
  EXPECT_THAT(levels,
              testing::ElementsAre(testing::Gt(0.9), 0, testing::Gt(0.9), testing::Gt(0.5), 0, testing::Gt(0.5)));

  transport.seekTo(0);
  transport.setSkipsIdle(true);
  at(0);
  EXPECT_EQ(at(900), 9);
  EXPECT_EQ(at(950), 27);
}

TEST_F(Playing, UnpacedPlayingShowsEveryFrameOnce) {
  record("K.d..Kd");
  const Transport& transport = start({.unpaced = true});
  EXPECT_TRUE(transport.atEnd());
  EXPECT_EQ(transport.progress().frames, 7);
  EXPECT_EQ(transport.progress().pictures, 4);
}

TEST(FrameTable, RefusesMoreFramesThanItsMemoryHolds) {
  FrameTable frameTable(std::nullopt, 4000);
  frameTable.add({}, {1, 10});
  const auto fill = [&] {
    for (int64_t frame = 1; frame < 1000; ++frame) frameTable.add({frame, {frame, 1}, {FrameKind::kRepeat}}, {1, 10});
  };
  EXPECT_THAT(fill, testing::ThrowsMessage<Error>(testing::HasSubstr("the memory limit")));
}

}  // namespace
}  // namespace rdv::player
