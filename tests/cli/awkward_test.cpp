// Ordinary inputs that other tools get wrong.

#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

struct Sample {
  std::string name;
  std::string pixelFormat;
  std::string options;
  std::string size = "64x48";

  friend std::ostream& operator<<(std::ostream& out, const Sample& sample) { return out << sample.name; }
};

class Exact : public Workspace, public testing::WithParamInterface<Sample> {};

TEST_P(Exact, WithEveryCodecAndInEachExport) {
  const auto& [name, pixelFormat, options, size] = GetParam();
  ok("ff -f lavfi -i testsrc=r=10:d=0.5:s=" + size + " " + options + " " + name);
  const Lines wanted = pictureHashes(name);
  for (const std::string codec : {"rle", "rdvideo", "dpcm-gr", "diff-index", "screen"}) {
    EXPECT_EQ(valueIn(ok("rdvenc -fo a.rdv --json -c " + codec + " " + name), "pix_fmt"), '"' + pixelFormat + '"');
    EXPECT_EQ(linesOf(ok("rdvdec --framemd5 a.rdv | hashes")), wanted) << codec;
  }
  ok("rdvdec a.rdv --verify -o b.nut; rdvdec a.rdv --verify -o b.mkv");
  EXPECT_EQ(pictureHashes("b.nut"), wanted);
}

INSTANTIATE_TEST_SUITE_P(Awkward, Exact,
                         testing::Values(Sample{"planar.mkv", "gbrp", "-c:v libx264rgb -qp 0"},
                                         Sample{"odd.mkv", "yuv420p", "-pix_fmt yuv420p -c:v ffv1 -level 1", "33x17"},
                                         Sample{"pixel.mov", "rgb24", "-c:v png", "1x1"},
                                         Sample{"alpha.mov", "rgba",
                                                "-vf \"format=rgba,geq=r='r(X,Y)':g=9:b=Y:a='X*4'\" -c:v png"},
                                         Sample{"packed.avi", "rgb565le", "-pix_fmt rgb565le -c:v zmbv"},
                                         Sample{"deep.mkv", "gbrp10le", "-pix_fmt gbrp10le -c:v ffv1"},
                                         Sample{"deeper.mov", "rgb48be", "-pix_fmt rgb48be -c:v png"},
                                         Sample{"semiplanar.nut", "nv12", "-pix_fmt nv12 -c:v rawvideo"},
                                         Sample{"reordered.mp4", "yuv420p", "-pix_fmt yuv420p -c:v libx264 -bf 3"},
                                         Sample{"untimed.h264", "yuv420p", "-pix_fmt yuv420p -c:v libx264 -bf 3"},
                                         Sample{"bits.avi", "monob", "-pix_fmt monob -c:v png", "13x7"}),
                         [](const auto& sample) { return sample.param.name.substr(0, sample.param.name.find('.')); });

using Awkward = Workspace;

TEST_F(Awkward, RowsThatRunUpwardsKeepTheirPlaces) {
  // FFmpeg gives such frames a negative stride.
  ok("ff -f lavfi -i testsrc=s=64x48:d=0.2 -pix_fmt bgra -c:v rawvideo down.avi; rdvenc down.avi");
  std::string bytes = read("down.avi");
  const size_t height = bytes.find("strf") + 16;
  ASSERT_EQ(bytes.substr(height, 4), std::string("\xd0\xff\xff\xff"));
  write("up.avi", bytes.replace(height, 4, std::string("\x30\0\0\0", 4)));
  EXPECT_EQ(linesOf(ok("rdvenc up.avi --verify; rdvdec --framemd5 up.rdv | hashes")), pictureHashes("up.avi"));
  EXPECT_NE(pictureHashes("up.avi"), pictureHashes("down.avi"));
}

TEST_F(Awkward, AnEditListHidesWhatItCuts) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=3 -f lavfi -i sine=d=3 -pix_fmt yuv420p -c:v libx264 whole.mp4\n"
     "ff -ss 1.5 -i whole.mp4 -c copy cut.mp4; rdvenc cut.mp4 --verify; rdvdec cut.rdv -o back.mov");
  const Lines whole = pictureHashes("whole.mp4");
  EXPECT_EQ(linesOf(ok("rdvdec --framemd5 cut.rdv | hashes")), Lines(whole.begin() + 15, whole.end()));
  EXPECT_EQ(ok("probe stream=start_time,duration -select_streams a back.mov"), "0.000000,1.500000\n");
  ok("rdvdec cut.rdv -o back.mkv --verify");
}

TEST_F(Awkward, AFileThatWasNeverFinalisedHasAllItsFrames) {
  for (const std::string format : {"avi", "matroska", "flv"}) {
    ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=2 -f " + format + " - | cat >open");
    EXPECT_EQ(linesOf(ok("rdvenc -f open; rdvdec --framemd5 open.rdv | hashes")), pictureHashes("open")) << format;
  }
}

TEST_F(Awkward, AFileThatIsCutShortIsCalledDamaged) {
  for (const std::string name :
       {"a.mkv -c:v ffv1", "a.mov -c:v png -movflags faststart", "a.y4m -pix_fmt gray", "a.apng"}) {
    const std::string file = name.substr(0, name.find(' '));
    ok("ff -f lavfi -i testsrc=s=320x240:r=10:d=2 " + name.substr(file.size()) + " " + file);
    write(file, read(file).substr(0, read(file).size() * 2 / 3));
    const Outcome outcome = run("rm -f a.rdv; rdvenc " + file);
    EXPECT_EQ(outcome.code, 3) << file;
    EXPECT_THAT(outcome.err, HasSubstr("damaged")) << file;
    EXPECT_EQ(linesOf(ok("rdvdec --framemd5 a.rdv | hashes")), pictureHashes(file)) << file;
  }
}

TEST_F(Awkward, AFileThatIsCutShortKeepsItsWholeFramesAndReplacesNothing) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=2 -c:v mjpeg a.avi; rdvenc a.avi; cp a.rdv whole.rdv");
  const std::string whole = read("a.avi");
  write("a.avi", whole.substr(0, whole.find("idx1") - 100));
  fails("rdvenc a.avi -f --verify --skip-existing", 3, "a.rdv is left as it was");
  EXPECT_EQ(read("a.rdv"), read("whole.rdv"));
  fails("rdvenc a.avi --verify -o cut.rdv", 3, "cut.rdv has 19 frames");
}

TEST_F(Awkward, ADeclaredRateIsOnlyAHint) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=1000:d=1 -vf \"select='lt(random(0),0.02)'\" -fps_mode passthrough -c:v libvpx "
     "a.webm");
  EXPECT_EQ(ok("rdvenc a.webm; rdvdec a.rdv; probe frame=pts a.mkv"), ok("probe frame=pts a.webm"));
  ok("ff -f lavfi -i testsrc=s=64x48:r=3579545/59736:d=0.5 -vf setsar=5/6 -c:v ffv1 b.nut; rdvenc b.nut");
  const std::string entries = "probe frame=pts_time:stream=sample_aspect_ratio ";
  EXPECT_EQ(ok("rdvdec b.rdv -o c.nut; " + entries + "c.nut"), ok(entries + "b.nut"));
}

TEST_F(Awkward, EveryAudioTrackComesBackWithItsTitleAndOffset) {
  write("notes.txt", "words");
  ok("ff -f lavfi -i sine=440:d=1 -f lavfi -i testsrc=s=64x48:d=1 -itsoffset 0.3 -f lavfi -i sine=880:d=1:r=48000 "
     "-map 0 -map 1 -map 2 -c:v ffv1 -c:a:0 flac -c:a:1 aac -metadata:s:a:0 title=mic -metadata:s:a:1 title=desktop "
     "-metadata title=Talk -attach notes.txt -metadata:s:t mimetype=text/plain a.mkv");
  EXPECT_EQ(ok("rdvenc -q a.mkv --verify 2>&1"), "");
  ok("rdvdec a.rdv -o b.mkv");
  for (const std::string track : {"a:0", "a:1"}) {
    const std::string entries =
        "probe packet=pts_time,data_hash:stream=codec_name:stream_tags=title:format_tags=title "
        "-show_data_hash md5 -select_streams " +
        track;
    EXPECT_THAT(ok(entries + " b.mkv"), AllOf(ok(entries + " a.mkv"), HasSubstr("Talk")));
  }
}

TEST_F(Awkward, APlaylistCannotOpenTheNetwork) {
  write("list.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://127.0.0.1:9/a.ts\n#EXT-X-ENDLIST\n");
  const Outcome outcome = run("rdvenc -v list.m3u8");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("not on whitelist"));
}

TEST_F(Awkward, TextFromAFileCannotSteerATerminal) {
  const std::string text =
      "a\x1b[2J\x07\xc2\x9b"
      "31m\x9b\"\\\x7f\xe2\x80\xae z";
  write("text", text);
  const Outcome outcome = run(R"sh(t=$(cat text)
    ff -f lavfi -i testsrc=s=64x48:d=0.2 -f lavfi -i sine=d=0.2 -metadata "title=$t" -metadata "$t=1" \
      -metadata:s:a "title=$t" -c:v ffv1 -c:a flac -f nut "$t.nut" || exit 9
    printf 'ffconcat version 1.0\n%s\n' "$t" >list.ffconcat
    rdvenc "$t.nut"; rdvenc -v "$t.nut" list.ffconcat; rdvenc "--$t"; rdvdec --info "$t.rdv"; rdvdec --info --json "$t.rdv")sh");
  EXPECT_EQ(outcome.code, 0);
  for (const char* code : {"\x1b", "\x07", "\x9b", "\x7f", "\xe2\x80\xae"}) {
    EXPECT_THAT(outcome.out + outcome.err, testing::Not(HasSubstr(code)));
  }
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr(R"(title=a\x1b[2J\x07\xc2\x9b31m\x9b"\\x7f\xe2\x80\xae z)"),
                    HasSubstr(R"("title":"a\u001b[2J\u0007\u009b31m)"), HasSubstr(R"(\"\\\u007f\u202e z")")));
}

}  // namespace
}  // namespace rdv::test
