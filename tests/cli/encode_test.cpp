#include "pipeline/codecs.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Encode = Workspace;

TEST_F(Encode, ReportsInJson) {
  const std::string json = ok("rdvenc clip.raw $RAW -c RDVideo --device CPU --verify --json");
  const std::vector<std::pair<std::string, std::string>> fields{
      {"input", "\"clip.raw\""}, {"output", "\"clip.rdv\""}, {"status", "\"ok\""},
      {"codec", "\"rdvideo\""},  {"device", "\"cpu\""},      {"width", "64"},
      {"height", "48"},          {"pix_fmt", "\"bgr0\""},    {"frames", "30"},
      {"duration", "3.0"},       {"raw_bytes", "368640"},    {"bytes", std::to_string(read("clip.rdv").size())},
      {"error", "missing"}};
  for (const auto& [key, value] : fields) EXPECT_EQ(valueIn(json, key), value) << key;
  EXPECT_GT(std::stod(valueIn(json, "seconds")), 0);
}

TEST_F(Encode, PrintsOneLineOrNothing) {
  EXPECT_THAT(linesOf(run("rdvenc clip.raw $RAW").err), ElementsAre(HasSubstr("clip.raw -> clip.rdv: 30 frames")));
  EXPECT_EQ(ok("rdvenc clip.raw $RAW -fq 2>&1"), "");
}

TEST_F(Encode, HelpAndVersion) {
  for (const std::string tool : {"rdvenc", "rdvdec"}) {
    const Lines help = linesOf(ok(tool + " --help"));
    EXPECT_LE(help.size(), 36);
    EXPECT_THAT(help, testing::Each(testing::SizeIs(testing::Le(100))));
    EXPECT_THAT(help.back(), HasSubstr(tool));
    EXPECT_THAT(ok(tool + " --version"), testing::AllOf(HasSubstr("format version 2"), HasSubstr("cpu")));
  }
}

TEST_F(Encode, EachCodecIsChosenByNameAndGivesTheFramesBack) {
  for (const std::string codec : {"screen", "rdvideo", "dpcm-gr", "diff-index", "rle"}) {
    ok("name=" + codec + "; rdvenc clip.raw $RAW -c ${name^^} -f --verify");
    EXPECT_EQ(valueIn(ok("rdvdec --info --json clip.rdv"), "codec"), '"' + codec + '"');
    ok("rdvdec clip.rdv --frames 7:20 -fo part.raw");
    EXPECT_TRUE(read("part.raw") == frames(7, 20)) << codec;
  }
}

TEST_F(Encode, RefusesWrongUsage) {
  fails("rdvenc", 2, "no input");
  fails("rdvenc clip.raw --nope", 2, "--nope");
  fails("rdvenc clip.raw -c zip", 2, "rdvideo");
  fails("rdvenc clip.raw -e slow", 2, "--effort");
  fails("rdvenc clip.raw --raw 64x48", 2, "--raw");
  fails("rdvenc clip.raw --to 1 --from 2", 2, "--to");
  fails("rdvenc clip.raw --frames 1,5", 2, "one range");
  fails("rdvenc a b -o c.rdv", 2, "folder");
  fails("rdvenc - $RAW <clip.raw", 2, "-o");
  fails("rdvenc clip.raw $RAW -o - --verify", 2, "read back");
  EXPECT_THAT(files(), ElementsAre("clip.raw"));
}

TEST_F(Encode, GivesTheSameBytesWithAnyThreadsAndWithThePlainTwins) {
  for (const CodecEntry& codec : codecs()) {
    const std::string start = "rdvenc clip.raw $RAW -fc " + std::string(codec.name);
    ok(start + " -j1 -o a.rdv; " + start + " -j3 --plain -o b.rdv; cmp a.rdv b.rdv");
    EXPECT_EQ(ok(start + " -e max -o - | rdvdec - --plain --format raw -o -"), frames(0, 30)) << codec.name;
  }
}

TEST_F(Encode, WithoutAGpuOnlyAutoWorks) {
  fails("CUDA_VISIBLE_DEVICES= rdvenc clip.raw $RAW --device cuda", 1, "CUDA");
  EXPECT_THAT(files(), ElementsAre("clip.raw"));
  EXPECT_EQ(valueIn(ok("CUDA_VISIBLE_DEVICES= rdvenc clip.raw $RAW --json"), "device"), "\"cpu\"");
  fails("CUDA_VISIBLE_DEVICES= rdvdec clip.rdv --verify --device cuda", 1, "CUDA");
}

TEST_F(Encode, TakesAPartOfAnyInput) {
  makeClip();
  for (const std::string input : {"clip.raw $RAW", "clip.rdv"}) {
    const std::string start = "rdvenc -f --verify -o part.rdv " + input + " ";
    const auto part = [&](const std::string& flags) {
      ok(start + flags);
      return ok("rdvdec part.rdv --format raw -o -");
    };
    EXPECT_EQ(part("--frames 12:15"), frames(12, 15));
    EXPECT_EQ(part("--from 1.25 --to 2"), frames(12, 20));
    EXPECT_EQ(part("--from 2950ms"), frames(29, 30));
    fails("rdvenc -o none.rdv --from 3 " + input, 1, "no frame");
  }
}

TEST_F(Encode, TellsRdvFromOtherFormatsOnStandardInput) {
  makeClip();
  for (const std::string feed :
       {"<clip.rdv ", "cat clip.rdv | ", "(head -c 3 clip.rdv; sleep 0.3; tail -c +4 clip.rdv) | ",
        "rdvdec clip.rdv -o - | "}) {
    EXPECT_EQ(ok(feed + "rdvenc - -fo again.rdv; rdvdec again.rdv --format raw -o -"), frames(0, 30)) << feed;
  }
  fails("head -c 3 clip.rdv | rdvenc - -o none.rdv", 1, "standard input: ");
  fails(": | rdvenc - -o none.rdv", 1, "standard input: the input is empty");
}

TEST_F(Encode, KeepsAudioUnlessToldNotTo) {
  makeTalk();
  ok("rdvenc talk.mkv --verify; cp talk.rdv nameless; rdvenc nameless -o again.rdv --verify; rdvdec again.rdv");
  EXPECT_EQ(pictureHashes("again.mkv"), pictureHashes("talk.mkv"));
  EXPECT_EQ(audioHashes("again.mkv"), audioHashes("talk.mkv"));
  for (const std::string input : {"talk.mkv", "talk.rdv"}) {
    EXPECT_THAT(ok("rdvenc -f --no-audio -o mute.rdv " + input + "; rdvdec --info --json mute.rdv"),
                HasSubstr("\"tracks\":[]"));
  }
}

TEST_F(Encode, AJoinNamesAGapOrClosesIt) {
  ok("rdvenc clip.raw $RAW; rdvenc clip.rdv --to 1 -o a.rdv; rdvenc clip.rdv --from 2 -o b.rdv");
  const std::string kept = ok("rdvenc --join a.rdv b.rdv -o kept.rdv --json");
  EXPECT_EQ(valueIn(kept, "duration"), "3.0");
  EXPECT_THAT(kept, HasSubstr("b.rdv starts 1.0 s after the part before it ends; --no-gaps"));
  const std::string closed = ok("rdvenc --join --no-gaps a.rdv b.rdv -o closed.rdv --json");
  EXPECT_EQ(valueIn(closed, "duration"), "2.0");
  EXPECT_EQ(valueIn(closed, "notes"), "missing");
  EXPECT_TRUE(ok("rdvdec closed.rdv --format raw -o -") == frames(0, 10) + frames(20, 30));
}

TEST_F(Encode, PartsJoinIntoTheWhole) {
  makeTalk();
  ok("rdvenc talk.mkv --frames :13 -o a.rdv; rdvenc talk.mkv --frames 13: -o b.rdv; rdvenc --join a.rdv b.rdv -o "
     "c.rdv");
  ok("rdvdec c.rdv --verify --against talk.mkv");
  EXPECT_EQ(ok("rdvdec --framemd5 c.rdv"), ok("rdvenc talk.mkv; rdvdec --framemd5 talk.rdv"));
  makeClip();
  EXPECT_EQ(valueIn(ok("rdvenc --join clip.rdv clip.rdv -o twice.rdv --json"), "duration"), "6.0");
  EXPECT_EQ(ok("rdvdec twice.rdv --from 2.9 --to 3.1 --format raw -o -"), frames(29, 30) + frames(0, 1));
  fails("rdvenc --join talk.rdv clip.rdv -o mixed.rdv", 1, "clip.rdv: lacks track 1 (audio, flac) of talk.rdv");
  fails("rdvenc --join a.rdv b.rdv -fo b.rdv", 1, "also an input");
}

TEST_F(Encode, ReadsAnImageSequence) {
  makeClip();
  const std::string json = ok("rdvdec clip.rdv --frames :4 -o f_%03d.png; rdvenc f_%03d.png --fps 2 --json");
  EXPECT_EQ(valueIn(json, "output"), "\"f.rdv\"");
  EXPECT_EQ(valueIn(json, "duration"), "2.0");
  write("f_002.png", "");
  fails("rdvenc f_%03d.png -o hurt.rdv", 3, "f_002.png: the file is empty; hurt.rdv has 3 frames");
}

TEST_F(Encode, KeepsAColourProfile) {
  ok("ff -f lavfi -i testsrc=s=64x48 -frames 1 plain.jpg");
  const std::string segment("\xff\xe2\x00\x14ICC_PROFILE\0\1\1abcd", 22);
  write("tagged.jpg", read("plain.jpg").insert(2, segment));
  EXPECT_THAT(ok("rdvenc tagged.jpg --verify; rdvdec --info tagged.rdv"), HasSubstr("icc_profile"));
  ok("rdvenc plain.jpg; rdvdec tagged.rdv --pix-fmt rgb24 -o back.png");
  EXPECT_THAT(read("back.png"), HasSubstr("iCCP"));
  fails("rdvdec plain.rdv --verify --against tagged.jpg", 3, "\"icc_profile\" of the video differs");
}

TEST_F(Encode, KeepsWhatADamagedInputHolds) {
  write("cut.raw", frames(0, 13).substr(0, 13 * kFrameBytes - 5));
  fails("rdvenc cut.raw $RAW --verify", 3, "cut.rdv has 12 frames");
  EXPECT_EQ(ok("rdvdec cut.rdv --format raw -o -"), frames(0, 12));
  fails("rdvenc cut.raw $RAW --skip-existing", 1, "cut.rdv: is not skipped");
  makeClip();
  fails("rdvenc cut.raw $RAW -fo clip.rdv", 3, "clip.rdv is left as it was");
  EXPECT_EQ(ok("rdvdec clip.rdv --format raw -o -"), frames(0, 30));
}

TEST_F(Encode, ReportsDamageInsideAPart) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=9 -c:v ffv1 -level 3 -g 1 -slicecrc 1 hurt.nut");
  std::string bytes = read("hurt.nut");
  bytes[bytes.size() / 4] ^= 1;
  write("hurt.nut", bytes);
  fails("rdvenc hurt.nut --frames :45", 3, "hurt.nut: the input is damaged");
}

TEST_F(Encode, RefusesWhatHoldsNoVideo) {
  ok("ff -f lavfi -i sine=d=0.1 sound.flac; : >empty.mkv; echo hello >text.mp4; mkdir folder");
  const Lines before = files();
  for (const std::string name : {"sound.flac", "empty.mkv", "text.mp4", "missing.mkv", "folder"}) {
    fails("rdvenc " + name, 1, name + ": ");
  }
  EXPECT_EQ(files(), before);
}

TEST_F(Encode, SaysWhyALossyInputGrew) {
  ok("ff -f lavfi -i testsrc=s=128x96:d=1 -c:v mpeg4 lossy.avi");
  EXPECT_THAT(ok("rdvenc lossy.avi -c rdvideo 2>&1"), HasSubstr("mpeg4 is lossy"));
}

TEST_F(Encode, ABatchGoesOnAndFailureOutranksDamage) {
  write("cut.raw", frames(0, 2) + "x");
  const Outcome outcome = run("rdvenc $RAW cut.raw missing.raw clip.raw -o new/out/ --json");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(linesOf(outcome.out), ElementsAre(HasSubstr(R"("status":"damaged")"), HasSubstr(R"("status":"failed")"),
                                                HasSubstr(R"("status":"ok")")));
  EXPECT_THAT(files(), ElementsAre("clip.raw", "cut.raw", "new/out/clip.rdv", "new/out/cut.rdv"));
  EXPECT_EQ(run("rdvenc $RAW cut.raw clip.raw").code, 3);
}

TEST_F(Encode, DescendsIntoFoldersAndResumes) {
  makeTalk();
  ok("mkdir -p in/sub; cp talk.mkv in/A.MKV; mv talk.mkv in/sub/b.mkv; mv clip.raw in/notes.txt");
  ok("rdvenc in -o flat/; rdvenc -r in -o tree/");
  EXPECT_THAT(files(),
              ElementsAre("flat/A.rdv", "in/A.MKV", "in/notes.txt", "in/sub/b.mkv", "tree/A.rdv", "tree/sub/b.rdv"));
  EXPECT_THAT(linesOf(ok("touch -d 2001-01-01 in/A.MKV; rdvenc -rf in -o tree --skip-existing --json")),
              ElementsAre(HasSubstr(R"("status":"ok")"), HasSubstr(R"("status":"skipped")")));
}

}  // namespace
}  // namespace rdv::test
