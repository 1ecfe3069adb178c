// Tests the packets of input events, their listing and what a player draws of them.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "core/error.h"
#include "core/marks.h"
#include "stream/events/event_lister.h"
#include "stream/events/event_packer.h"
#include "stream/events/input_history.h"

namespace rdv::test {
namespace {

using enum EventType;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr Nanoseconds kMs = kOneMillisecond;

Event key(EventType type, int milliseconds, uint32_t code, const char* name, const char* text = "") {
  return {.type = type, .time = milliseconds * kMs, .code = code, .key = name, .text = text};
}

Event pointer(EventType type, int milliseconds, int x, int y) {
  return {.type = type, .time = milliseconds * kMs, .x = x, .y = y, .code = type == kMove ? 0U : 1U};
}

std::vector<TrackPacket> pack(const std::vector<Event>& events, int endMilliseconds) {
  std::vector<TrackPacket> packets;
  EventPacker packer(0, [&](TrackPacket&& packet) { packets.push_back(std::move(packet)); });
  for (const Event& event : events) packer.add(event);
  packer.close(endMilliseconds * kMs);
  return packets;
}

std::vector<Event> unpack(std::span<const TrackPacket> packets, TimeSpan span = {}) {
  std::vector<Event> events;
  const EventCallback add = [&](const Event& event) { events.push_back(event); };
  EventReader reader;
  for (const TrackPacket& packet : packets) {
    if (const auto part = cutEventPacket(parseEventPacket(packet, kMillisecondTimeBase), span)) reader.read(*part, add);
  }
  reader.advance(TimeSpan::kLatest, add);
  return events;
}

Event implied(Event event) {
  event.implied = true;
  return event;
}

InputOverlay overlayAt(const std::vector<Event>& events, int milliseconds) {
  InputHistory history({EventPacker::describe(kKeysCodec)});
  for (const TrackPacket& packet : pack(events, 60'000)) history.add(packet);
  return history.at(milliseconds * kMs);
}

TEST(Events, ComeBackExactly) {
  const std::vector events{pointer(kMove, 0, INT32_MIN, INT32_MAX), pointer(kButtonDown, 199, INT32_MAX, -1),
                           pointer(kButtonUp, 200, 3, 4), Event{kWheel, 9000 * kMs, 3, 4, -1, 2}};
  EXPECT_EQ(unpack(pack(events, 9000)), events);
}

TEST(Events, AnIdleTimeTakesNoPacket) {
  EXPECT_EQ(pack({pointer(kMove, 0, 1, 1), pointer(kMove, 60'000, 2, 2)}, 120'000).size(), 2);
}

TEST(Events, APressOfAHeldKeyIsARepeatAndAReleaseWithoutAPressIsDropped) {
  EXPECT_THAT(unpack(pack({key(kKeyUp, 1, 2, "b"), key(kKeyDown, 2, 1, "a"), key(kKeyDown, 3, 1, "a")}, 10)),
              ElementsAre(key(kKeyDown, 2, 1, "a"), key(kKeyRepeat, 3, 1, "a"), implied(key(kKeyUp, 10, 1, "a"))));
}

TEST(Events, ACutStartsADragWhereThePointerIsThen) {
  const auto packets =
      pack({pointer(kButtonDown, 10, 1, 1), pointer(kMove, 20, 5, 5), pointer(kMove, 900, 9, 9)}, 1000);
  EXPECT_THAT(unpack(packets, {30 * kMs, 900 * kMs}),
              ElementsAre(implied(pointer(kButtonDown, 30, 5, 5)), implied(pointer(kButtonUp, 900, 5, 5))));
}

TEST(Events, NoKeyStaysStuckWhateverIsLostOrCut) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return std::uniform_int_distribution(0, limit - 1)(random); };
  for (int round = 0; round < 200; ++round) {
    std::vector<Event> events;
    for (int time = 0; time < 5000; time += below(300))
      events.push_back(key(below(2) == 0 ? kKeyDown : kKeyUp, time, below(3), "k"));
    std::vector<TrackPacket> packets = pack(events, 5000);
    std::erase_if(packets, [&](const TrackPacket&) { return below(4) == 0; });
    const TimeSpan span{below(2000) * kMs, (3000 + below(2000)) * kMs};
    std::array<bool, 3> down{};
    for (const Event& event : unpack(packets, span)) {
      ASSERT_TRUE(event.time >= span.begin && event.time <= span.end);
      ASSERT_EQ(std::exchange(down.at(event.code), !event.isRelease()), !event.isPress());
    }
    EXPECT_THAT(down, testing::Each(false));
  }
}

TEST(Events, AMalformedPacketIsDamage) {
  const TrackPacket whole = pack({key(kKeyDown, 0, 1, "a", "a")}, 10).front();
  for (size_t size = 0; size < whole.data.size(); ++size) {
    TrackPacket cut = whole;
    cut.data.resize(size);
    EXPECT_THAT([&] { parseEventPacket(cut, kMillisecondTimeBase); },
                testing::Throws<Error>(testing::Property(&Error::kind, ErrorKind::kDamaged)));
  }
}

TEST(Events, AreListedInOrderWithTheFrameThatShows) {
  std::vector<std::string> lines;
  EventLister lister({EventPacker::describe(kPointerCodec)}, [&](const Event& event, int64_t frame) {
    lines.push_back(fmt::format("{} {} {}", event.time / kMs, frame, eventTypeName(event.type)));
  });
  const auto video = std::make_shared<VideoDescription>();
  const auto show = [&](int64_t number, int64_t pts, const std::vector<std::string>& marks) {
    lister.take(Frame{.number = number,
                      .video = video,
                      .time = {pts, 1},
                      .start = (pts - 1000) * kMs,
                      .extras = extrasWithMarks(marks)});
  };
  show(0, 1000, {});
  show(1, 1100, {"a"});
  show(2, 61'000, {"b"});
  for (const TrackPacket& packet : pack({pointer(kMove, 1099, 0, 0), pointer(kMove, 30'000, 0, 0)}, 61'000))
    lister.take(packet);
  lister.finish();
  EXPECT_THAT(lines, ElementsAre("99 0 move", "100 1 mark", "29000 1 move", "60000 2 mark"));
}

TEST(InputOverlay, AClickShowsWhileItIsHeldAndThenFades) {
  const std::vector events{pointer(kButtonDown, 100, 1, 2), pointer(kMove, 200, 3, 4),
                           pointer(kButtonUp, 10'000, 3, 4)};
  EXPECT_THAT(overlayAt(events, 99).clicks, IsEmpty());
  EXPECT_THAT(overlayAt(events, 150).clicks, ElementsAre(InputOverlay::Click{1, 2, 1, 0}));
  EXPECT_THAT(overlayAt(events, 9000).clicks, ElementsAre(InputOverlay::Click{3, 4, 1, 0}));
  EXPECT_THAT(overlayAt(events, 10'200).clicks, ElementsAre(InputOverlay::Click{3, 4, 1, 0.5}));
  EXPECT_THAT(overlayAt(events, 10'400).clicks, IsEmpty());
}

TEST(InputOverlay, KeysShowAsTextOrAsShortcuts) {
  const std::vector events{key(kKeyDown, 0, 1, "Shift_L"), key(kKeyDown, 1, 2, "H", "H"),
                           key(kKeyUp, 2, 1, "Shift_L"),   key(kKeyDown, 3, 3, "i", "i"),
                           key(kKeyDown, 4, 4, "Return"),  key(kKeyDown, 5, 5, "Control_R"),
                           key(kKeyDown, 1000, 6, "s")};
  EXPECT_EQ(overlayAt(events, 1000).keys, "Hi Return Ctrl+S");
  EXPECT_EQ(overlayAt(events, 2500).keys, "Ctrl+S");
  EXPECT_EQ(overlayAt(events, 3000).keys, "");
}

}  // namespace
}  // namespace rdv::test
