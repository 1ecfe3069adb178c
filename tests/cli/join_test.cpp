#include <fmt/core.h>

#include "beeps.h"
#include "container/reader.h"
#include "container/writer.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Join : public BeepWorkspace {
 protected:
  // "a.mkv": six seconds with a chapter for each two, and a subtitle from 0.2 to 4.5 s.
  void makeMarked() const {
    write("words.srt", "1\n00:00:00,200 --> 00:00:04,500\nhello\n");
    std::string marks = ";FFMETADATA1\n";
    for (int i = 0; i < 3; ++i)
      marks += fmt::format("[CHAPTER]\nTIMEBASE=1/1\nSTART={}\nEND={}\ntitle=c{}\n", 2 * i, 2 * i + 2, i);
    write("marks.txt", marks);
    ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=6 -i words.srt -i marks.txt -map_chapters 2 -c:v ffv1 -c:s srt a.mkv\n"
       "rdvenc a.mkv --keyint 1");
  }

  [[nodiscard]] std::string chaptersIn(const std::string& name) const {
    return ok("probe chapter=start_time,end_time:chapter_tags=title " + name + " | sed 's/00000,/,/g'");
  }
};

TEST_F(Join, ComparesOnlyWhatADecoderNeeds) {
  makeBeeps("a", {.audio = "flac -frame_size 1000"});
  makeBeeps("b", {.frames = 30, .soundSeconds = 3});
  makeBeeps("c", {.extension = "mp4", .audio = "aac"});
  makeBeeps("d", {.extension = "mov", .audio = "aac -b:a 40k", .frames = 30, .soundSeconds = 3});
  ok("ff -i c.mp4 -c copy e.mkv; rdvenc a.mkv b.mkv c.mp4 d.mov e.mkv\n"
     "rdvenc --join a.rdv b.rdv -o flac.rdv; rdvenc --join c.rdv d.rdv e.rdv -o aac.rdv\n"
     "rdvdec flac.rdv aac.rdv --verify --format mkv");
  EXPECT_THAT(beepsIn("flac.mkv"), ElementsAre(DoubleNear(1.5, 0.001), DoubleNear(5.5, 0.001)));
  EXPECT_THAT(lagsIn("aac.mkv"),
              ElementsAre(DoubleNear(0, 0.001), DoubleNear(0, 0.001), DoubleNear(lagsIn("e.mkv").at(0), 0.001)));
}

TEST_F(Join, SaysWhatDiffers) {
  ok("rdvenc " + makeBeeps("a", {}));
  const auto refuses = [&](const BeepClip& clip, const std::string& words) {
    ok("rdvenc -f " + makeBeeps("b", clip));
    fails("rdvenc --join a.rdv b.rdv -o c.rdv", 1, words);
  };
  refuses({.sampleRate = 44'100}, "b.rdv: track 1 (audio, flac) has the sample rate 44100, against 48000 in a.rdv");
  refuses({.audio = "flac -ac 2"}, "has the channel layout stereo, against mono in a.rdv");
  refuses({.audio = "flac -sample_fmt s32"}, "has another number of bits in a sample than a.rdv");
  refuses({.audio = "aac"}, "has the codec aac, against flac in a.rdv; --no-audio joins");
  refuses({.tracks = 2}, "b.rdv: has track 2 (audio, flac), which a.rdv lacks");
  EXPECT_THAT(ok("rdvenc --join --no-audio a.rdv b.rdv -o c.rdv; rdvdec --info c.rdv"),
              AllOf(HasSubstr("8.000 s"), HasSubstr("left out    audio"), Not(HasSubstr("flac"))));
}

TEST_F(Join, APartFollowsTheSoundOfTheOneBeforeToo) {
  ok("rdvenc " + makeBeeps("a", {.frames = 10, .flashes = {5}}));
  EXPECT_EQ(ok("rdvenc -q --join a.rdv a.rdv -o b.rdv 2>&1; rdvdec -q b.rdv --verify -o b.mov 2>&1"), "");
  EXPECT_EQ(ok("probe stream=duration b.mov"), "5.000000 8.000000\n");
  EXPECT_THAT(beepsIn("b.mov"), ElementsAre(DoubleNear(0.5, 0.0001), DoubleNear(4.5, 0.0001)));
}

TEST_F(Join, PrimingAndPaddingDoNotAddUp) {
  ok("rdvenc " + makeBeeps("a", {.extension = "mp4", .audio = "aac", .frames = 10, .flashes = {5}, .soundSeconds = 1}));
  ok("rdvenc --join a.rdv a.rdv a.rdv a.rdv a.rdv a.rdv -o b.rdv; rdvdec b.rdv --verify -o b.mov");
  EXPECT_EQ(ok("ff -i b.mov -f s16le -").size(), 2 * 288'000);
  EXPECT_NEAR(beepsIn("b.mov").back(), 5.5, 0.0002);
}

TEST_F(Join, CutsAtAnyTimesGiveTheSoundBackWithoutAJoint) {
  for (const std::string codec : {"flac", "aac", "libopus", "libmp3lame"}) {
    ok("ff -y -f lavfi -i testsrc=s=32x32:r=30:d=6 -f lavfi -i anoisesrc=r=48000:d=6 -c:v ffv1 -c:a " + codec +
       " a.mkv\n" +
       "rdvenc -f a.mkv --keyint 1; rdvdec -f a.rdv -o whole.mkv\n"
       "for i in 0 1 2 3 4 5 6; do rdvenc -f a.rdv --from $((i * 777))ms --to $((i * 777 + 777))ms -o $i.rdv; done\n"
       "rdvenc -f a.rdv --from 5439ms -o 7.rdv; rdvenc -f --join [0-7].rdv -o b.rdv; rdvdec -f b.rdv --verify -o "
       "b.mkv");
    const std::string whole = ok("ff -i whole.mkv -f s16le -");
    EXPECT_TRUE(ok("ff -i b.mkv -f s16le -") == whole) << codec;
  }
}

TEST_F(Join, PartsGiveTheirSourceBack) {
  makeBeeps("gap", {.audio = "aac", .gapFrom = 0.7, .gapTo = 1.3});
  makeBeeps("whole", {.extension = "mp4", .audio = "aac"});
  makeBeeps("alac", {.extension = "mov", .audio = "alac"});
  write("marks.txt",
        ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/2\nSTART=0\nEND=4\ntitle=A\n[CHAPTER]\nTIMEBASE=1/"
        "2\nSTART=1\nEND=6\ntitle=B\n");
  ok("ff -ss 0.5 -i whole.mp4 -c copy trimmed.mp4; ff -i gap.mkv -i marks.txt -an -c copy overlapping.mkv");
  for (const std::string source : {"gap.mkv", "trimmed.mp4", "alac.mov", "overlapping.mkv"}) {
    ok(
        fmt::format("rdvenc -f {0} --frames :10 -o 1.rdv; rdvenc -f {0} --frames 10: -o 2.rdv\n"
                    "rdvenc -f --join 1.rdv 2.rdv -o a.rdv; rdvdec --verify a.rdv --against {0}",
                    source));
  }
}

TEST_F(Join, ACutThatBecamePcmJoinsItsUncutSource) {
  ok("rdvenc " + makeBeeps("a", {.extension = "mov", .audio = "alac"}) + "; rdvenc a.rdv --to 2 -o b.rdv");
  ok("rdvenc --join a.rdv b.rdv a.rdv -o c.rdv; rdvdec c.rdv --verify -o c.nut");
  EXPECT_THAT(beepsIn("c.nut"), ElementsAre(DoubleNear(1.5, 1e-4), DoubleNear(5.5, 1e-4), DoubleNear(7.5, 1e-4)));
}

TEST_F(Join, ASubtitleDoesNotReachIntoTheNextPart) {
  makeMarked();
  ok("ff -i a.mkv -map_chapters -1 -vf trim=0:2 -c:v ffv1 -c:s copy b.mkv; rdvenc b.mkv; rdvenc --join b.rdv b.rdv -o "
     "c.rdv");
  EXPECT_EQ(ok("rdvdec c.rdv; probe packet=pts_time,duration_time -select_streams s c.mkv"),
            "0.200000,1.800000 2.200000,4.300000\n");
}

TEST_F(Join, ADividedSubtitleAndChapterBecomeOneAgain) {
  makeMarked();
  ok("rdvenc a.mkv --frames :10 -o 1.rdv; rdvenc a.rdv --frames 10:30 -o 2.rdv; rdvenc a.mkv --from 3 -o 3.rdv\n"
     "cat 2.rdv | rdvenc --join 1.rdv - 3.rdv -o b.rdv; rdvdec --verify --against a.mkv b.rdv; rdvdec b.rdv");
  EXPECT_EQ(ok("ff -i b.mkv -f srt -"), ok("ff -i a.mkv -f srt -"));
  EXPECT_EQ(chaptersIn("b.mkv"), chaptersIn("a.mkv"));
}

TEST_F(Join, ChaptersAndSubtitlesStayWithTheirPictures) {
  makeMarked();
  ok("rdvenc a.rdv --to 1 -o 1.rdv; rdvenc a.rdv --from 4 -o 2.rdv; rdvenc --join --no-gaps 1.rdv 2.rdv -o b.rdv\n"
     "rdvdec 1.rdv b.rdv; rdvdec a.rdv --frames 25:35 -o c.mkv; rdvdec a.rdv --to 0.5 -o d.mp4");
  EXPECT_EQ(chaptersIn("b.mkv"), "0.0,1.0,c0 1.0,3.0,c2\n");
  EXPECT_EQ(ok("probe packet=pts_time,duration_time -select_streams s b.mkv"), "0.200000,1.300000\n");
  EXPECT_EQ(chaptersIn("1.mkv"), "0.0,1.0,c0\n");
  EXPECT_EQ(chaptersIn("c.mkv"), "0.0,1.0,c1\n");
  EXPECT_EQ(chaptersIn("d.mp4"), "0.0,0.5,c0\n");
  EXPECT_EQ(ok("probe format=duration d.mp4"), "0.500000\n");
  EXPECT_THAT(read("1.rdv"), Not(HasSubstr("c1")));
}

TEST_F(Join, ChunksOfALaterVersionAreCarriedAlong) {
  makeClip();
  const auto chunk = [](std::string_view text) { return UnknownChunk{200, {text.begin(), text.end()}}; };
  const std::string plain = read("clip.rdv");
  MemorySource source({reinterpret_cast<const uint8_t*>(plain.data()), plain.size()});
  Reader reader(source);
  MemorySink sink;
  Writer writer(sink, {.unknownChunks = {chunk("at the start")}});
  writer.describe(reader.codec(), reader.video());
  while (const std::optional<Record> record = reader.next()) {
    StoredFrame frame = std::get<StoredFrame>(*record);
    if (frame.number == 7) frame.extras.unknownChunks = {chunk("in the middle")};
    writer.writeFrame(frame.packet, frame.time, frame.extras);
  }
  writer.finish({.unknownChunks = {chunk("at the end")}});
  write("a.rdv", {sink.bytes().begin(), sink.bytes().end()});
  ok("rdvenc --join a.rdv a.rdv -o joined.rdv; rdvenc a.rdv --verify -o recoded.rdv; rdvdec --salvage a.rdv -o "
     "saved.rdv");
  for (const std::string text : {"at the start", "in the middle", "at the end"}) {
    EXPECT_EQ(ok("for f in joined recoded saved; do grep -ao '" + text + "' $f.rdv | wc -l; done"), "2\n1\n1\n")
        << text;
  }
}

TEST_F(Join, WarnsOfPartsInTheWrongOrder) {
  makeClip();
  ok("for i in 1 2 10; do rdvenc clip.rdv --frames $((i - 1)):$i -o part$i.rdv; done");
  fails("rdvenc -q --join part1.rdv part10.rdv part2.rdv -o a.rdv", 0, "part2.rdv starts before part10.rdv");
  EXPECT_EQ(ok("rdvenc -q --join clip.rdv clip.rdv -o b.rdv 2>&1"), "");
}

TEST_F(Join, PartsOfOtherRatesAreMovedExactly) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=30000/1001 -frames 7 -c:v ffv1 a.nut\n"
     "ff -f lavfi -i testsrc=s=64x48:r=2 -frames 2 -c:v ffv1 b.avi\n"
     "rdvenc a.nut b.avi; rdvenc --join a.rdv b.rdv -o c.rdv");
  EXPECT_NEAR(std::stod(valueIn(linesOf(ok("rdvdec --timestamps c.rdv")).at(7), "time")), 7 * 1001 / 30'000.0, 1e-8);
}

}  // namespace
}  // namespace rdv::test
