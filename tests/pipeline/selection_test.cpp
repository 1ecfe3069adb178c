#include "pipeline/edit/selection.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "pipeline/edit/cutter.h"

// Tests which frames a Selection takes, and which track packets a Cutter keeps with them.
namespace rdv {
namespace {

using testing::ElementsAre;

constexpr Nanoseconds kMs = 1'000'000;

// Returns the numbers that are selected from ten frames of 100 ms each.
std::vector<int64_t> wanted(const Selection& selection) {
  std::vector<int64_t> numbers;
  for (int64_t n = 0; n < 10; ++n) {
    if (selection.wants(n, n * 100 * kMs, (n + 1) * 100 * kMs)) numbers.push_back(n);
  }
  return numbers;
}

// Returns the times of the data packets that are kept, if each is stored `lead` frames ahead of its picture.
std::vector<int64_t> keptPackets(const Selection& selection, int lead) {
  Cutter cutter({selection}, {.tracks = {Track{.kind = TrackKind::kData}}});
  cutter.setOrigin(0, {});
  std::vector<int64_t> kept;
  const PacketCallback emit = [&](TrackPacket&& packet) { kept.push_back(packet.pts.value()); };
  const auto video = std::make_shared<VideoDescription>();
  for (int64_t n = -5; n < 15; ++n) {
    if (n + lead >= 0 && n + lead < 10) cutter.offer({.pts = (n + lead) * 100, .duration = 100});
    if (n < 0 || n >= 10) continue;
    Frame frame{.number = n, .video = video, .time = {n * 100, 100}, .start = n * 100 * kMs};
    if (!cutter.isPast(frame)) {
      cutter.selectFrame(frame, std::nullopt);
    } else if (cutter.notePastFrame(frame)) {
      break;
    }
    cutter.release(emit);
  }
  cutter.finish(emit);
  return kept;
}

TEST(Selection, FromIncludesTheFrameThenShowingAndToIsNotIncluded) {
  EXPECT_THAT(wanted({.from = 250 * kMs, .to = 500 * kMs}), ElementsAre(2, 3, 4));
  EXPECT_THAT(wanted({.from = 300 * kMs, .to = 501 * kMs}), ElementsAre(3, 4, 5));
  EXPECT_THAT(wanted({.from = 1000 * kMs}), ElementsAre());
}

TEST(Selection, TakesListsOfFramesAndOfMoments) {
  EXPECT_THAT(wanted({.frames = mergeRanges({{8, FrameRange::kOpen}, {1, 3}, {2, 4}})}), ElementsAre(1, 2, 3, 8, 9));
  EXPECT_THAT(wanted({.at = {0, 199 * kMs, 700 * kMs, 750 * kMs}}), ElementsAre(0, 1, 7));
}

TEST(Selection, EstimatesItsLength) {
  EXPECT_EQ((Selection{.frames = {{5, 10}, {90, 200}}}.estimate(100, 10)), 15);
  EXPECT_EQ((Selection{.from = 5000 * kMs}.estimate(100, 10)), 50);
  EXPECT_EQ(Selection{}.estimate(std::nullopt, 10), std::nullopt);
}

TEST(Cutter, KeepsThePartsPacketsWhereverTheyAreStored) {
  for (const int lead : {-3, 0, 3}) {
    EXPECT_THAT(keptPackets({.frames = {{3, 6}}}, lead), ElementsAre(300, 400, 500)) << lead;
    EXPECT_THAT(keptPackets({.frames = {{0, 2}}}, lead), ElementsAre(0, 100)) << lead;
    EXPECT_THAT(keptPackets({.from = 850 * kMs}, lead), ElementsAre(850, 900)) << lead;
  }
}

TEST(Cutter, RenumbersTheTracksThatAreLeft) {
  Cutter cutter({.tracks = {.audio = false}}, {.tracks = {Track{}, Track{.kind = TrackKind::kSubtitle}}});
  std::vector<uint32_t> tracks;
  for (const uint32_t track : {0, 1}) cutter.offer({.track = track});
  cutter.release([&](TrackPacket&& packet) { tracks.push_back(packet.track); });
  EXPECT_THAT(tracks, ElementsAre(0));
  ASSERT_EQ(cutter.metadata().tracks.size(), 1);
  EXPECT_EQ(cutter.metadata().tracks[0].kind, TrackKind::kSubtitle);
}

}  // namespace
}  // namespace rdv
