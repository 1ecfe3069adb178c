#include <gmock/gmock.h>

#include <cstdlib>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Convert : public Workspace {
 protected:
  // "a.rdv" and "a.mkv": a second of four flat colours.
  void makeColours(const std::string& options = "-pix_fmt bgr0") const {
    ok("ff -f lavfi -i 'color=s=64x48:r=10:d=1,format=gbrp,geq=r=40+180*gte(X\\,32):g=30+170*gte(Y\\,24):b=90+N' " +
       options + " -c:v ffv1 -y a.mkv; rdvenc -f a.mkv");
  }

  // The largest difference of a sample in the middle of a quarter, as FFmpeg shows the two files.
  [[nodiscard]] int distance(const std::string& name, const std::string& other) const {
    const auto quarters = [&](const std::string& file) {
      return ok("ff -i " + file +
                " -vf scale=flags=accurate_rnd+full_chroma_int,format=gbrp,scale=2:2:flags=neighbor -f rawvideo -");
    };
    const std::string a = quarters(name);
    const std::string b = quarters(other);
    EXPECT_FALSE(a.empty());
    int most = 0;
    for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
      most = std::max(most, std::abs(static_cast<uint8_t>(a[i]) - static_cast<uint8_t>(b[i])));
    }
    return most;
  }

  // "flash.rdv": the picture turns white, and a tone starts, 2 s after the first frame, whose time is 5 s.
  void makeFlash(const std::string& codec) const {
    ok("ff -f lavfi -i 'color=s=64x48:r=10:d=4,format=gray,geq=255*gte(T\\,2)' -f lavfi -i "
       "'aevalsrc=sin(3000*t)*gte(t\\,2):d=4' "
       "-c:v ffv1 -output_ts_offset 5 -y -c:a " +
       codec + " flash.mkv; rdvenc -f flash.mkv --keyint 1");
  }

  // The seconds by which the tone of such a file comes after its flash.
  [[nodiscard]] double lagOf(const std::string& name) const {
    const auto timeOf = [&](const std::string& filter, const std::string& key) {
      return std::stod(ok("ffmpeg -nostdin -copyts -i " + name + " " + filter + " -f null - 2>&1 | grep -o '" + key +
                          ": *[-0-9.]*' | cut -d: -f2"));
    };
    return timeOf("-af silencedetect=n=0.1:d=0.2", "silence_end") - timeOf("-vf blackdetect=d=0.2", "black_end");
  }
};

TEST_F(Convert, ARefusalNamesAFlagThatWorks) {
  makeColours();
  fails("rdvdec a.rdv -o b.y4m", 1, "--pix-fmt yuv444p converts");
  EXPECT_THAT(ok("rdvdec a.rdv --pix-fmt YUV444P --verify -o b.y4m 2>&1"),
              AllOf(HasSubstr("bgr0 converted to yuv444p"), testing::Not(HasSubstr("warning"))));
  EXPECT_LE(distance("b.y4m", "a.mkv"), 2);
  fails("rdvdec a.rdv --pix-fmt purple", 2, "purple");
  fails("rdvdec a.rdv --pix-fmt bayer_bggr8 -o b.raw", 1, "cannot convert bgr0 to bayer_bggr8");
  fails("rdvdec a.rdv --pix-fmt gray --framemd5", 2, "--pix-fmt");
}

TEST_F(Convert, TheMatrixAndTheRangeAreHonoured) {
  for (const std::string range : {"tv", "pc"}) {
    makeColours("-vf scale=out_color_matrix=bt709:out_range=" + range +
                ",format=yuv444p -colorspace bt709 -color_range " + range);
    fails("rdvdec a.rdv -o b%d.png", 1, "--pix-fmt rgb24");
    for (const std::string output :
         {"b%d.png --pix-fmt rgb24", "b.mkv --pix-fmt yuv420p", "b.mp4", "b.webm", "b.gif"}) {
      ok("rdvdec -f a.rdv -o " + output);
      EXPECT_LE(distance(output.substr(0, output.find(' ')), "a.mkv"), 5) << range << " " << output;
    }
    ok("rm b?.png");
  }
}

TEST_F(Convert, AWiderFormatLosesNothing) {
  makeClip();
  ok("rdvdec clip.rdv --pix-fmt gbrp12le -o wide.nut; rdvdec clip.rdv --pix-fmt rgb24 -o rgb.raw");
  EXPECT_TRUE(ok("rdvdec clip.rdv -o - | rgb -") == read("rgb.raw"));
  const std::string wide = ok("ff -i wide.nut -frames 1 -c copy -f rawvideo -");
  for (size_t pixel = 0; pixel < kFrameBytes / 4; ++pixel) {
    const int green = static_cast<uint8_t>(wide.at(2 * pixel)) >> 4 | wide.at(2 * pixel + 1) << 4;
    ASSERT_EQ(green, static_cast<uint8_t>(read("rgb.raw")[3 * pixel + 1])) << pixel;
    pixel += 60;
  }
}

TEST_F(Convert, AConstantRateShowsTheFrameOfEachTick) {
  makeClip();
  const auto at = [&](const std::string& flags) {
    return ok("rdvdec clip.rdv --verify -fo a.raw " + flags + "; cat a.raw");
  };
  EXPECT_TRUE(at("--fps 10") == frames(0, 30));
  EXPECT_TRUE(at("--fps 1") == frames(0, 1) + frames(10, 11) + frames(20, 21));
  EXPECT_TRUE(at("--fps 20 --frames 4:6") == frames(4, 5) + frames(4, 6) + frames(5, 6));
  EXPECT_TRUE(at("--fps 0.1 --from 2") == frames(20, 21));
  EXPECT_THAT(ok("rdvdec clip.rdv --fps 5 -o f%d.png 2>&1"), HasSubstr("leaves out 15 of"));
  EXPECT_THAT(files(), AllOf(testing::Contains("f14.png"), testing::Not(testing::Contains("f15.png"))));
}

TEST_F(Convert, AConstantRateFillsGapsAndForgivesRounding) {
  ok(R"(ff -f lavfi -i testsrc=s=64x48:r=30:d=3 -vf "select='lt(n,30)+gte(n,60)'" -fps_mode passthrough -c:v ffv1 a.mkv)");
  Lines wanted = pictureHashes("a.mkv");
  wanted.insert(wanted.begin() + 30, 30, wanted[29]);
  EXPECT_EQ(ok("rdvenc -q a.mkv; rdvdec -q a.rdv --fps 30 -o b.avi 2>&1; probe stream=avg_frame_rate b.avi"), "30/1\n");
  EXPECT_EQ(pictureHashes("b.avi"), wanted);
}

TEST_F(Convert, SoundStaysInStepInEveryExportAndPart) {
  for (const std::string codec : {"flac", "aac"}) {
    makeFlash(codec);
    const double lag = lagOf("flash.mkv");
    for (const std::string flags : {"", "--from 1.25", "--frames 12:35 --fps 30"}) {
      for (const std::string name : {"a.mkv", "a.nut", "a.mov", "a.avi", "a.mp4", "a.webm"}) {
        ok("rdvdec -f flash.rdv " + flags + " -o " + name);
        EXPECT_NEAR(lagOf(name), lag, 0.03) << codec << " " << flags << " " << name;
      }
    }
  }
}

TEST_F(Convert, FilesForSharingAreWhatBrowsersPlay) {
  ok("ff -f lavfi -i testsrc=s=33x17:r=10:d=1 -f lavfi -i sine=d=1 -c:v ffv1 -c:a flac a.mkv; rdvenc a.mkv");
  const std::string entries = "probe stream=codec_name,width,height,pix_fmt,color_range,color_space ";
  EXPECT_THAT(ok("rdvdec a.rdv -o b.mp4 2>&1"), AllOf(HasSubstr(".mp4 is lossy"), Not(HasSubstr("warning"))));
  EXPECT_EQ(ok(entries + "b.mp4"), "h264,34,18,yuv420p,tv,bt709 aac\n");
  EXPECT_LT(read("b.mp4").find("moov"), read("b.mp4").find("mdat"));
  EXPECT_EQ(ok("rdvdec -q a.rdv -o b.webm 2>&1"), "");
  EXPECT_EQ(ok(entries + "b.webm"), "vp9,34,18,yuv420p,tv,bt709 opus\n");
  for (const std::string format : {"mp4", "webm", "gif", "mov"}) {
    ok("cat a.rdv | rdvdec - --format " + format + " -o - | cat >piped");
    EXPECT_EQ(pictureHashes("piped").size(), 10) << format;
  }
  fails("rdvdec a.rdv --verify -o c.mp4", 2, "lossy");
  fails("rdvdec a.rdv --pix-fmt rgb24 -o c.mp4", 1, "leave out --pix-fmt");
}

TEST_F(Convert, FilesForSharingAreUpright) {
  makeColours();
  for (const std::string angle : {"90", "180", "270"}) {
    ok("ff -i a.mkv -c:v png -y flat.mov; angle=" + angle + R"(
      ff -display_rotation $angle -i flat.mov -c copy -y turned.mov || ff -i flat.mov -c copy -metadata:s:v rotate=$angle -y turned.mov
      rdvenc -f turned.mov; rdvdec -f turned.rdv -o b.webm)");
    EXPECT_LE(distance("b.webm", "turned.mov"), 5) << angle;
  }
}

TEST_F(Convert, AlphaIsKeptInWebmAndIsBlackInMp4) {
  ok("ff -f lavfi -i 'color=white@0:s=64x48:d=0.2,format=rgba' -c:v png a.mov; rdvenc a.mov; rdvdec a.rdv -o b.webm; "
     "rdvdec a.rdv -o b.mp4");
  EXPECT_EQ(ok("rgb b.mp4")[0], 0);
  EXPECT_LT(static_cast<uint8_t>(ok("ff -c:v libvpx-vp9 -i b.webm -f rawvideo -pix_fmt rgba -")[3]), 4);
}

TEST_F(Convert, AGifHasEachPictureOnceAndNoFrameTooShortForABrowser) {
  write("idle.raw", frames(0, 1) + frames(0, 1) + frames(0, 2) + frames(1, 2));
  ok("rdvenc idle.raw $RAW; rdvdec idle.rdv -o a.gif; rdvenc clip.raw --raw 64x48:bgr0@150; rdvdec clip.rdv -o b.gif");
  EXPECT_EQ(ok("probe packet=duration a.gif"), "30 20\n");
  EXPECT_TRUE(ok("ff -i a.gif -fps_mode passthrough -f rawvideo -pix_fmt rgb24 -") ==
              ok("rdvdec clip.rdv --frames :2 -o - | rgb -"));
  EXPECT_EQ(ok("probe packet=duration b.gif"), "2 2 2 2 2 2 2 2 2 2\n");
}

TEST_F(Convert, AFineTimeBaseAndLongFramesFitEveryContainer) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=1/8:d=24 -enc_time_base 1/1000000000 -fps_mode passthrough -c:v ffv1 a.nut; "
     "rdvenc a.nut");
  for (const std::string name : {"b.mkv", "b.mov", "b.avi", "b.mp4", "b.webm", "b.gif"}) {
    EXPECT_EQ(ok("rdvdec a.rdv -o " + name + "; probe frame=best_effort_timestamp_time " + name),
              "0.000000 8.000000 16.000000\n")
        << name;
  }
}

}  // namespace
}  // namespace rdv::test
