#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Export : public Workspace {
 protected:
  // Makes `name` from a test card, and "a.rdv" from that.
  void store(const std::string& name, const std::string& options) const {
    ok("ff -f lavfi -i testsrc=s=64x48:r=10:d=1 " + options + " " + name + "; rdvenc " + name + " --verify -fo a.rdv");
  }
};

TEST_F(Export, EachFrameKeepsItsPalette) {
  store("a.avi", "-vf 'hue=h=t*90,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1' -c:v zmbv");
  EXPECT_EQ(linesOf(ok("rdvdec --framemd5 a.rdv | hashes")), pictureHashes("a.avi"));
  const auto colours = [&](const std::string& name) {
    return ok("ff -i " + name + " -fps_mode passthrough -pix_fmt rgb24 -f framemd5 - | hashes");
  };
  for (const std::string name : {"b.mkv", "b.nut", "b.mov", "b.avi", "b.apng", "b%d.png"}) {
    ok("rdvdec a.rdv --verify -o " + name);
    EXPECT_EQ(colours(name), colours("a.avi")) << name;
  }
}

TEST_F(Export, ColourAndAspectAreKeptOrNamed) {
  store("a.mkv",
        "-vf setsar=5/6,scale=out_range=pc,format=yuv444p,setparams=color_primaries=bt709:color_trc=iec61966-2-1 "
        "-color_range pc -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -c:v ffv1");
  const std::string entries =
      "probe stream=sample_aspect_ratio,color_range,color_space,color_transfer,color_primaries ";
  EXPECT_EQ(ok("rdvdec -q a.rdv -o b.mkv 2>&1; " + entries + "b.mkv"), "5:6,pc,bt709,iec61966-2-1,bt709\n");
  fails("rdvdec -q a.rdv -o b.mov", 0, "full-range");
  EXPECT_THAT(ok(entries + "b.mov"), AllOf(HasSubstr("5:6,"), HasSubstr(",bt709,iec61966-2-1,bt709")));
  fails("rdvdec -q a.rdv -o b.y4m", 0, "colour description");
  EXPECT_THAT(ok(entries + "b.y4m"), HasSubstr("5:6,pc,"));
  for (const std::string name : {"b.nut", "b.avi"}) {
    EXPECT_THAT(ok("rdvdec a.rdv -o " + name + " 2>&1"),
                AllOf(HasSubstr("colour description"), HasSubstr("full-range")));
    EXPECT_THAT(ok(entries + name), HasSubstr("5:6,")) << name;
  }
}

TEST_F(Export, AMatrixAloneIsKeptInMov) {
  store("a.mkv", "-pix_fmt yuv444p -colorspace bt709 -c:v ffv1");
  EXPECT_EQ(ok("rdvdec a.rdv -o b.mov; probe stream=color_space b.mov"), "bt709\n");
}

TEST_F(Export, RotationIsKeptOrNamed) {
  store("flat.mov", "-c:v png");
  ok("ff -display_rotation 90 -i flat.mov -c copy -y a.mov || ff -i flat.mov -c copy -metadata:s:v rotate=90 -y a.mov");
  ok("rdvenc a.mov -f");
  EXPECT_EQ(linesOf(ok("rdvdec --framemd5 a.rdv | hashes")), pictureHashes("flat.mov"));
  EXPECT_EQ(ok("rdvdec -q a.rdv -o b.mov 2>&1; probe stream_side_data=rotation b.mov"), "90\n");
  EXPECT_THAT(run("rdvdec -q a.rdv -o b.mkv 2>&1; probe stream_side_data=rotation b.mkv").out,
              testing::AnyOf("90\n", HasSubstr("does not keep the rotation")));
  fails("rdvdec -q a.rdv -o b.nut", 0, "does not keep the rotation");
}

TEST_F(Export, RawFramesAreThoseOfFfmpeg) {
  for (const std::string format : {"rgb24", "gbrp", "yuv420p", "nv12", "gray16be", "rgb565le", "yuv422p10le"}) {
    ok("ff -f lavfi -i testsrc=s=33x17:d=0.2 -pix_fmt " + format + " -f rawvideo -y a.raw");
    ok("rdvenc -f a.raw --raw 33x17:" + format + "@25; rdvdec -f a.rdv --verify -o b.raw; cmp a.raw b.raw");
  }
}

TEST_F(Export, SpareBitsThatVaryAreKeptOrNamed) {
  std::string marked = frames(0, 3);
  marked.back() = 1;
  write("a.raw", marked);
  ok("rdvenc a.raw $RAW; rdvenc clip.raw $RAW");
  EXPECT_EQ(ok("rdvdec -q a.rdv --format raw -o - 2>&1"), marked);
  EXPECT_EQ(ok("rdvdec -q a.rdv -o b.nut 2>&1; ff -i b.nut -c copy -f rawvideo -"), marked);
  for (const std::string name : {"b.mkv", "b.mov", "b.avi", "b.apng"}) {
    fails("rdvdec -q a.rdv -o " + name, 0, "bits of a pixel that show nothing");
    EXPECT_EQ(ok("rdvdec -qf clip.rdv -o " + name + " 2>&1"), "");
  }
  ok("rdvenc -f a.raw --raw 64x48:gray10le@10");
  fails("rdvdec -qf a.rdv", 0, "bits of a pixel that show nothing");
}

TEST_F(Export, FullHdFitsIn200Megabytes) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer's own memory would count";
#endif
  // Pictures that are new all over make the decoder keep as many as it may.
  ok("ff -f lavfi -i life=s=640x360:seed=1 -vf scale=1920:1080:flags=neighbor -frames 14 -pix_fmt bgr0 -c:v rawvideo "
     "-f nut - | rdvenc - --device cpu -o a.rdv");
  for (const std::string format : {"mkv", "nut"}) {
    ok("/usr/bin/time -f %M -o peak rdvdec a.rdv --device cpu -j2 --format " + format + " -o - >/dev/null");
    EXPECT_LT(std::stol(ok("cat peak")) * 1024, 200'000'000) << format;
  }
}

}  // namespace
}  // namespace rdv::test
