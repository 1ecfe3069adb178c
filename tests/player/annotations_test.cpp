#include "player/play/annotations.h"

#include <gmock/gmock.h>

#include "core/track/track_info.h"
#include "player/play/shared_frame_table.h"
#include "stream/events/event_packer.h"

namespace rdv::player {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

constexpr Rational kSeconds{1, 1};
constexpr uint64_t kMemory = 1 << 20;

// Each frame is a key frame that lasts a second and takes 1000 bytes. The first has the timestamp 100 s.
struct Recording {
  explicit Recording(uint64_t memory = kMemory)
      : annotations(table,
                    {.tracks = {EventPacker::describe(kPointerCodec)},
                     .chapters = {{.start = 102'500, .end = 109'000, .tags = {{"title", "Pay"}}}}},
                    std::nullopt, memory) {}

  void addFrame(int64_t number, const std::vector<std::string>& marks = {}) {
    StoredFrame frame{.number = number, .time = {100 + number, 1}, .keyOffset = static_cast<uint64_t>(number) * 1000};
    frame.packet.kind = FrameKind::kKey;
    frame.extras = extrasWithMarks(marks);
    table.add(frame, kSeconds);
    annotations.add(frame, kSeconds);
  }

  // The button is held for half a second.
  void addClick(int64_t second) {
    EventPacker packer(0, [&](const TrackPacket& packet) { annotations.add(packet); });
    const Nanoseconds time = (100 + second) * kOneSecond;
    packer.add({.type = EventType::kButtonDown, .time = time, .x = 7, .y = 8, .code = 1});
    packer.close(time + kOneSecond / 2);
  }

  SharedFrameTable table{std::nullopt, kMemory};
  Annotations annotations;
};

TEST(Annotations, CountTimeFromTheFirstFrame) {
  Recording recording;
  recording.addFrame(0);
  recording.addFrame(1, {"a", "b"});
  EXPECT_EQ(recording.annotations.bookmarks().size(), 3);
  recording.addFrame(2);
  recording.addFrame(3, {"c"});
  recording.addClick(2);
  EXPECT_THAT(recording.annotations.bookmarks(),
              ElementsAre(FieldsAre(kOneSecond, 1, "a"), FieldsAre(kOneSecond, 1, "b"),
                          FieldsAre(2500 * kOneMillisecond, std::nullopt, "Pay"), FieldsAre(3 * kOneSecond, 3, "c")));
  EXPECT_THAT(recording.annotations.inputAt(2 * kOneSecond).clicks, ElementsAre(FieldsAre(7, 8, 1, 0)));
  EXPECT_EQ(recording.annotations.inputAt(kOneSecond), InputOverlay{});
}

TEST(Annotations, KeepAButtonHeldWhileItsNextPacketIsStillToCome) {
  Recording recording;
  recording.addFrame(0);
  EventPacker packer(0, [&](const TrackPacket& packet) { recording.annotations.add(packet); });
  packer.add({.type = EventType::kButtonDown, .time = 100 * kOneSecond, .x = 7, .y = 8, .code = 1});
  packer.advance(100 * kOneSecond + 950 * kOneMillisecond);
  EXPECT_THAT(recording.annotations.inputAt(950 * kOneMillisecond).clicks, ElementsAre(FieldsAre(7, 8, 1, 0)));
  recording.table.setEnded(true, true);
  EXPECT_THAT(recording.annotations.inputAt(950 * kOneMillisecond).clicks,
              ElementsAre(FieldsAre(7, 8, 1, testing::Gt(0))));
}

TEST(Annotations, ForgetWhatAPipeHasDiscarded) {
  Recording recording;
  for (int64_t number = 0; number < 20; ++number) recording.addFrame(number, {number % 15 == 1 ? "mark" : ""});
  recording.addClick(1);
  recording.addClick(16);
  recording.table.setPlayheadFrame(19);
  recording.table.makeRoom(0, 5000, {});
  recording.annotations.forgetDiscarded();
  EXPECT_THAT(recording.annotations.bookmarks(), ElementsAre(FieldsAre(16 * kOneSecond, 16, "mark")));
  EXPECT_EQ(recording.annotations.inputAt(kOneSecond).clicks.size(), 0);
  EXPECT_EQ(recording.annotations.inputAt(16 * kOneSecond).clicks.size(), 1);
}

TEST(Annotations, KeepInputWithinTheMemoryLimit) {
  Recording recording(4000);
  for (int again = 0; again < 100; ++again) recording.addClick(0);
  EXPECT_THROW(for (int64_t second = 1; second < 100; ++second) recording.addClick(second), Error);
}

}  // namespace
}  // namespace rdv::player
