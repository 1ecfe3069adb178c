// Tests the alignment of rdvdec --diff on timelines that are written as text. Each letter is a picture, which rests if
// it is a capital. The last picture always rests.

#include "jobs/diff/alignment.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cctype>
#include <random>
#include <string>

namespace rdv::diff {
namespace {

Timeline timelineOf(std::string_view letters, Nanoseconds settleTime = kOneSecond) {
  std::vector<ShownPicture> pictures;
  Nanoseconds time = 0;
  for (const char letter : letters) {
    const Nanoseconds end = time + (std::isupper(letter) != 0 ? kOneSecond : 100 * kOneMillisecond);
    pictures.push_back({.key = static_cast<uint64_t>(std::tolower(letter)), .start = time, .end = end});
    time = end;
  }
  return {std::move(pictures), settleTime};
}

std::optional<Both<Position>> unpaired(std::string_view a, std::string_view b, Nanoseconds settleTime = kOneSecond) {
  return align({timelineOf(a, settleTime), timelineOf(b, settleTime)}).unpaired;
}

std::string passedOverLetters(std::string_view a, std::string_view b, size_t side) {
  const Both<Timeline> timelines{timelineOf(a), timelineOf(b)};
  std::string letters;
  for (const Gap& gap : align(timelines).gaps) {
    for (const Stretch& stretch : passedOver(timelines, gap, side)) {
      for (Position position = stretch.first; position < stretch.end; ++position)
        letters += static_cast<char>(timelines[side][position].key);
    }
  }
  return letters;
}

// Decides the rule by trying every pair, as a reference for the search.
bool matchesByDefinition(const Both<Timeline>& timelines, const Both<Position>& last = {-1, -1}) {
  const Both<Position> next{timelines[0].nextResting(last[0]), timelines[1].nextResting(last[1])};
  if (next[0] == timelines[0].size() && next[1] == timelines[1].size()) return true;
  for (Position a = std::max<Position>(last[0], 0); a <= next[0] && a < timelines[0].size(); ++a) {
    for (Position b = std::max<Position>(last[1], 0); b <= next[1] && b < timelines[1].size(); ++b) {
      const bool isNewPair = timelines[0][a].key == timelines[1][b].key && (a != last[0] || b != last[1]);
      if (isNewPair && matchesByDefinition(timelines, {a, b})) return true;
    }
  }
  return false;
}

std::string repeated(std::string_view text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(Alignment, BriefPicturesThatOneRunMissesDoNotCount) {
  EXPECT_EQ(unpaired("xyAbcDeF", "zAcgDF"), std::nullopt);
  EXPECT_EQ(passedOverLetters("xyAbcDeF", "zAcgDF", 0), "xybe");
  EXPECT_EQ(passedOverLetters("xyAbcDeF", "zAcgDF", 1), "zg");
}

TEST(Alignment, ARestingPictureMayBeBriefInTheOtherRun) { EXPECT_EQ(unpaired("ABCD", "abcd"), std::nullopt); }

TEST(Alignment, AFlickerDoesNotSplitARestingPicture) { EXPECT_EQ(unpaired("ABxBC", "ABC"), std::nullopt); }

TEST(Alignment, StopsAtAChangedPicture) { EXPECT_EQ(unpaired("AxBC", "AyzQC"), (Both<Position>{2, 3})); }

TEST(Alignment, TheFirstPictureCountsIfItRests) { EXPECT_EQ(unpaired("XAB", "AB"), (Both<Position>{0, 0})); }

TEST(Alignment, APictureAtAnotherPlaceDoesNotCount) {
  EXPECT_EQ(unpaired("ABCD", "ACBD"), (Both<Position>{1, 1}));
  EXPECT_EQ(unpaired("ABCD", "bACD"), (Both<Position>{1, 2}));
  EXPECT_EQ(unpaired("ABABC", "ABC"), (Both<Position>{2, 2}));
}

TEST(Alignment, TheLastPictureCountsHoweverBriefItIs) {
  EXPECT_EQ(unpaired("ABc", "AB"), (Both<Position>{2, 2}));
  EXPECT_EQ(unpaired("AB", "ABxCD"), (Both<Position>{2, 3}));
}

TEST(Alignment, EveryPictureCountsWithoutASettleTime) {
  EXPECT_EQ(unpaired("AxB", "AB", 0), (Both<Position>{1, 1}));
  EXPECT_EQ(unpaired("AxB", "aXb", 0), std::nullopt);
}

TEST(Alignment, GoesBackOnAChoiceThatLeadsNowhere) {
  EXPECT_EQ(unpaired("qPqZ", "pQZ"), std::nullopt);
  EXPECT_EQ(unpaired("qPZ", "pQpZ"), std::nullopt);
  EXPECT_EQ(unpaired("PQpZ", "pqPZ"), std::nullopt);
}

TEST(Alignment, BriefPicturesBetweenTwoShowingsOfOnePictureAreFoundWhicheverIsPaired) {
  for (const size_t side : kSides) {
    EXPECT_EQ(passedOverLetters("WXyzXV", "WXyzxV", side), "");
    EXPECT_EQ(passedOverLetters("WxyzXV", "WXyzxV", side), "");
  }
}

TEST(Alignment, PicturesOutsideThePartNeedNotBeFoundButCanBeCounterparts) {
  const auto picture = [](uint64_t key, bool inPart) { return ShownPicture{.key = key, .inPart = inPart}; };
  const Timeline early({picture(8, false), picture(1, false), picture(2, true), picture(6, false)}, 0);
  const Timeline late({picture(9, false), picture(1, true), picture(2, false), picture(7, false)}, 0);
  const Alignment alignment = align({early, late});
  EXPECT_EQ(alignment.unpaired, std::nullopt);
  EXPECT_THAT(alignment.pairs, testing::ElementsAre(Both<Position>{1, 1}, Both<Position>{2, 2}));
}

TEST(Alignment, DecodedKeysJoinTheBlinksOfACaretIntoOneRestingPicture) {
  Timeline timeline = timelineOf("A" + repeated("xy", 5) + "B");
  EXPECT_EQ(timeline.nextResting(0), 11);
  timeline.applyDecodedKeys({{'x', 1}, {'y', 1}});
  EXPECT_EQ(timeline.size(), 3);
  EXPECT_TRUE(timeline.rests(1));
}

TEST(Alignment, AgreesWithTheDefinitionOnRandomTimelines) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  const auto randomLetters = [&] {
    std::string letters(1 + random() % 8, ' ');
    for (char& letter : letters) letter = "aabbccABC"[random() % 9];
    return letters;
  };
  int matches = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::string a = randomLetters();
    const std::string b = randomLetters();
    const bool expected = matchesByDefinition({timelineOf(a), timelineOf(b)});
    ASSERT_EQ(!unpaired(a, b), expected) << a << " and " << b;
    matches += expected ? 1 : 0;
  }
  EXPECT_GT(matches, 1000);
}

// A search of all pairings would take 10^10 steps here.
TEST(Alignment, FindsADifferenceAfterManyPeriodicPictures) {
  const std::string blinking = repeated("Pq", 100'000);
  EXPECT_EQ(unpaired(blinking + "Y", blinking + "Z"), (Both<Position>{200'000, 200'000}));
  EXPECT_EQ(unpaired(blinking + "Z", blinking + "Z"), std::nullopt);
}

}  // namespace
}  // namespace rdv::diff
