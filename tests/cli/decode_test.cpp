#include "container/reader.h"
#include "container/writer.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Decode : public Workspace {
 protected:
  Decode() { makeClip(); }

  // A copy of "clip.rdv" whose chunks are all sound, but in which one frame has the wrong digest.
  [[nodiscard]] std::string withWrongDigest(int64_t number) const { return rewritten(number, std::nullopt); }
  // A sound copy that has this as its frame rate and its pixel aspect.
  [[nodiscard]] std::string withHints(Rational hint) const { return rewritten(-1, hint); }

 private:
  [[nodiscard]] std::string rewritten(int64_t wrongFrame, std::optional<Rational> hint) const {
    const std::string text = read("clip.rdv");
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    MemorySource source(bytes);
    Reader reader(source);
    MemorySink sink;
    Writer writer(sink, reader.metadata());
    VideoDescription video = reader.video();
    if (hint) video.frameRate = video.pixelAspect = *hint;
    writer.describe(reader.codec(), video);
    while (std::optional<Record> record = reader.next()) {
      auto& frame = std::get<StoredFrame>(*record);
      if (frame.number == wrongFrame) ++frame.packet.digest;
      writer.writeFrame(frame.packet, frame.time);
    }
    writer.finish();
    return {sink.bytes().begin(), sink.bytes().end()};
  }
};

TEST_F(Decode, ExportsAndReadsBackEachKind) {
  for (const std::string name : {"a.mkv", "a.NUT", "a.mov", "a.avi", "a.apng", "a.raw", "a%d.png"}) {
    EXPECT_THAT(ok("rdvdec clip.rdv --frames 8:12 --verify -o " + name + " 2>&1"), HasSubstr("verified")) << name;
  }
  EXPECT_EQ(read("a.raw"), frames(8, 12));
  EXPECT_THAT(files(), testing::IsSupersetOf({"a8.png", "a11.png"}));
  EXPECT_EQ(ok("rdvdec clip.rdv -o - --json | ff -i - -f rawvideo -"), frames(0, 30));
  fails("rdvdec clip.rdv -o a.y4m", 1, "a.y4m");
  fails("rdvdec clip.rdv -o one.png", 2, "one frame");
  fails("rdvdec clip.rdv -o a.doc", 2, "mkv");
  fails("rdvdec clip.rdv -o bare", 2, "--format");
}

TEST_F(Decode, HashesFramesAsFfmpegDoes) {
  makeTalk();
  EXPECT_EQ(linesOf(ok("rdvenc talk.mkv; rdvdec --framemd5 talk.rdv | hashes")), pictureHashes("talk.mkv"));
}

TEST_F(Decode, SelectsTheSameFramesBySeekingAndFromAPipe) {
  for (const std::string command : {"rdvdec clip.rdv", "cat clip.rdv | rdvdec -"}) {
    const std::string start = command + " --format raw -o - ";
    const auto part = [&](const std::string& flags) { return run(start + flags).out; };
    EXPECT_EQ(part("--frames 25:27,3,19"), frames(3, 4) + frames(19, 20) + frames(25, 27));
    EXPECT_EQ(part("--from 2 --to 2.15"), frames(20, 22));
    EXPECT_EQ(part("--from 1.999"), frames(19, 30));
    EXPECT_EQ(part("--at 2.95,0,1.05"), frames(0, 1) + frames(10, 11) + frames(29, 30));
  }
  EXPECT_EQ(ok("for n in $(seq 0 3 29); do rdvdec clip.rdv --frames $n:$((n + 3)) --format raw -o -; done"),
            frames(0, 30));
  fails("rdvdec clip.rdv --frames 30:", 1, "no frame");
  fails("rdvdec clip.rdv -q --frames 3,99 --verify", 0, "after the last");
}

TEST_F(Decode, SeekingDoesNotDecodeEarlierKeyFrames) {
  write("bad.rdv", withWrongDigest(12));
  EXPECT_EQ(ok("rdvdec bad.rdv --frames 2,22 --format raw -o -"), frames(2, 3) + frames(22, 23));
}

TEST_F(Decode, APartStartsAtZeroWithItsAudio) {
  makeTalk();
  ok("rdvenc talk.mkv --keyint 1; rdvdec talk.rdv --from 1 --to 2 -o part.mkv");
  EXPECT_EQ(ok("ff -i part.mkv -f s16le -"), ok("ff -i talk.mkv -f s16le -").substr(88200, 88200));
  EXPECT_THAT(ok("ffprobe -v error -show_entries format=start_time -of csv part.mkv"), HasSubstr(",0.000"));
}

TEST_F(Decode, ListsChangedFramesAndTimestamps) {
  write("idle.raw", frames(0, 1) + frames(0, 2) + frames(1, 2) + frames(1, 3));
  ok("rdvenc idle.raw $RAW -c rdvideo --keyint 0.4");
  EXPECT_EQ(ok("rdvdec idle.rdv --changed --format raw -o -"), frames(0, 3));
  EXPECT_EQ(ok("rdvdec idle.rdv --format raw -o -"), read("idle.raw"));
  const Lines lines = linesOf(ok("rdvdec idle.rdv --timestamps"));
  ASSERT_EQ(lines.size(), 6);
  EXPECT_THAT(lines[4], HasSubstr(R"({"frame":4,"time":0.4,"duration":0.1,"wall_clock":null,"key":true,"bytes":)"));
  EXPECT_THAT(lines[3], HasSubstr(R"("key":false,"bytes":0,)"));
  EXPECT_EQ(valueIn(lines[4], "digest"), valueIn(lines[2], "digest"));
  EXPECT_NE(valueIn(lines[4], "digest"), valueIn(lines[5], "digest"));
}

TEST_F(Decode, DescribesAFile) {
  EXPECT_THAT(ok("rdvdec --info clip.rdv"),
              AllOf(HasSubstr(" finished"), HasSubstr("64x48 bgr0"), HasSubstr("3.000 s")));
  EXPECT_THAT(ok("cat clip.rdv | rdvdec --info --json -"),
              HasSubstr(R"("finished":true,"recording":false,"key_frames":3,)"));
}

TEST_F(Decode, ComparesWithTheSource) {
  ok("rdvdec clip.rdv --verify --against clip.raw $RAW");
  std::string other = frames(0, 30);
  ++other[17 * kFrameBytes + 3];  // a fourth byte, which shows nothing
  write("other.raw", other);
  write("short.raw", frames(0, 29));
  write("long.raw", frames(0, 30) + frames(0, 1));
  fails("rdvdec clip.rdv --verify --against other.raw $RAW", 3, "clip.rdv: frame 17: the pixels differ");
  fails("rdvdec clip.rdv --verify --against short.raw $RAW", 3, "frame 29: has more");
  fails("rdvdec clip.rdv --verify --against long.raw $RAW", 3, "frame 30: has fewer");
  fails("rdvdec clip.rdv --against clip.raw", 2, "--verify");
}

TEST_F(Decode, NamesTheFirstBadFrameAndSalvagesTheRest) {
  write("bad.rdv", withWrongDigest(12));
  fails("rdvdec --verify bad.rdv", 3, "bad.rdv: frame 12: ");
  fails("rdvdec bad.rdv", 3, "--salvage");
  EXPECT_THAT(files(), ElementsAre("bad.rdv", "clip.raw", "clip.rdv"));
  const Outcome outcome = run("rdvdec bad.rdv --salvage --verify -o kept.raw");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("lost frames 12 to 19"));
  EXPECT_EQ(read("kept.raw"), frames(0, 12) + frames(20, 30));
}

TEST_F(Decode, NoChangedBytePassesAsSuccess) {
  const std::string good = read("clip.rdv");
  for (size_t i = 1; i <= 8; ++i) {
    std::string bad = good;
    bad[good.size() * i / 8 - 1] ^= 4;
    write("bad" + std::to_string(i) + ".rdv", bad);
  }
  const Outcome outcome = run("rdvdec --verify --json bad?.rdv");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(linesOf(outcome.out), AllOf(testing::SizeIs(8), testing::Each(HasSubstr("\"error\":"))));
  EXPECT_EQ(run("rdvdec bad4.rdv --salvage -o mended.rdv").code, 3);
  EXPECT_THAT(ok("rdvdec mended.rdv --format raw -o -"),
              AllOf(testing::StartsWith(frames(0, 10)), testing::EndsWith(frames(20, 30))));
}

TEST_F(Decode, ExportsWhatAnUnfinishedFileHas) {
  write("cut.rdv", read("clip.rdv").substr(0, read("clip.rdv").size() / 2));
  fails("rdvdec --verify cut.rdv", 3, "missing");
  const Outcome outcome = run("rdvdec cut.rdv -o cut.raw --json");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(valueIn(outcome.out, "status"), "\"unfinished\"");
  EXPECT_GE(std::stoi(valueIn(outcome.out, "frames")), 10);
  EXPECT_EQ(read("cut.raw"), frames(0, std::stoi(valueIn(outcome.out, "frames"))));
  EXPECT_THAT(run("rdvdec --info cut.rdv").out, HasSubstr("unfinished"));
}

TEST_F(Decode, RefusesOtherFilesAndTooMuchMemory) {
  ok("mkdir folder; : >empty.rdv");
  for (const std::string name : {"clip.raw", "folder", "missing.rdv"}) fails("rdvdec -o x.mkv " + name, 1, name + ": ");
  fails("rdvdec --format raw clip.raw", 1, "clip.raw: not an .rdv file");
  EXPECT_NE(run("rdvdec empty.rdv").code, 0);
  fails("rdvdec clip.rdv --max-memory 1K", 1, "memory");
  EXPECT_THAT(files(), ElementsAre("clip.raw", "clip.rdv", "empty.rdv"));
}

TEST_F(Decode, SplitsAnExportWhereTheSizeChanges) {
  ok("rdvenc clip.raw --raw 32x48:bgr0@10 -o thin.rdv; rdvenc --join clip.rdv thin.rdv -o both.rdv");
  ok("rdvenc both.rdv -o again.rdv --verify");
  fails("rdvdec -q again.rdv --verify -o x.raw", 0, "x.raw, then x-2.raw");
  EXPECT_EQ(read("x.raw"), frames(0, 30));
  EXPECT_EQ(read("x-2.raw"), frames(0, 30));
  fails("rdvdec again.rdv -o - >/dev/null", 1, "frame 30");
}

TEST_F(Decode, ARateOrAspectThatIsNotPositiveIsUnknown) {
  for (const Rational hint : {Rational{30, 0}, Rational{30, -1}, Rational{-30, 1}}) {
    write("odd.rdv", withHints(hint));
    EXPECT_THAT(ok("rdvdec --info odd.rdv"), HasSubstr("64x48 bgr0, 30 frames\n"));
    for (const std::string kind : {"mkv", "raw", "mp4"}) ok("rdvdec odd.rdv -fo odd." + kind);
    EXPECT_EQ(read("odd.raw"), frames(0, 30));
  }
}

TEST_F(Decode, LeavesTheAudioOut) {
  makeTalk();
  EXPECT_EQ(ok("rdvenc talk.mkv; rdvdec talk.rdv --no-audio --verify -o mute.mkv; probe stream=codec_type mute.mkv"),
            "video\n");
}

TEST_F(Decode, ALossOfNoFrameMayBeAudioAndHasOnePlace) {
  ok("ff -f lavfi -i color=s=16x16:r=1:d=1 -f lavfi -i anoisesrc=d=1 -c:v ffv1 -c:a pcm_s16le hiss.mkv; rdvenc "
     "hiss.mkv");
  std::string bad = read("hiss.rdv");
  bad[bad.size() / 2] ^= 1;  // the file is nearly all sound
  write("bad.rdv", bad);
  EXPECT_THAT(linesOf(run("rdvdec bad.rdv --salvage -o kept.rdv").err),
              testing::Contains(testing::MatchesRegex("[^0-9]*may be audio: [^0-9]*at byte [0-9]+.")));
}

TEST_F(Decode, StillsNeedNoAudioAndGetTheirFolder) {
  makeTalk();
  ok("rdvenc talk.mkv");
  for (const std::string flags : {"--at 1 -o a.png", "--frames 3 -o b.png", "--at 1,2 -o new/deep/%02d.png"}) {
    EXPECT_EQ(ok("rdvdec -q talk.rdv --pix-fmt rgb24 2>&1 " + flags), "") << flags;
  }
  EXPECT_THAT(files(), testing::IsSupersetOf({"a.png", "b.png", "new/deep/10.png", "new/deep/20.png"}));
  fails("rdvdec -q talk.rdv --at 1,2 -o c.mkv", 0, "left out of a list");
  fails("rdvdec clip.rdv --at 1,2 -o s.png", 2, "-o s-%05d.png writes a file for each");
}

TEST_F(Decode, APartAfterTheEndIsToldTheLength) {
  for (const std::string command :
       {"rdvdec clip.rdv --at 1:30 -o a.png", "cat clip.rdv | rdvdec - --frames 40 -o a.png",
        "rdvenc clip.raw $RAW --from 4 -o a.rdv"}) {
    fails(command, 1, "asked for; it ends at 3.000 s, with frame 29");
  }
}

}  // namespace
}  // namespace rdv::test
