// Everything in a source is stored, and the default export gives it back.
#include <fmt/core.h>

#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Keeping : public Workspace {
 protected:
  static constexpr const char* kVideo = "ff -y -f lavfi -i testsrc=s=64x48:r=10:d=2 ";

  // Stores the source as "a.rdv", exports that as "back.mkv", and stores that as "again.rdv". All must hold the same.
  void roundTrip(const std::string& source) const {
    EXPECT_EQ(ok("rdvenc -qf --verify " + source + " -o a.rdv 2>&1"), "");
    EXPECT_THAT(ok("rdvdec -f --verify a.rdv -o back.mkv 2>&1 | grep ' -> '"), EndsWith(", verified\n"));
    ok("rdvenc -f back.mkv -o again.rdv; rdvdec --verify a.rdv --against " + source);
    ok("rdvdec --verify a.rdv --against back.mkv");
  }

  // Adds boxes to the description of the only track of an MP4 file whose movie box comes last.
  void addToSampleEntry(const std::string& name, const std::vector<std::pair<std::string, std::string>>& boxes) const {
    std::string file = read(name);
    const auto sizeAt = [&](size_t at) {
      uint32_t size = 0;
      for (const char byte : file.substr(at, 4)) size = size << 8 | static_cast<uint8_t>(byte);
      return size;
    };
    const auto bigEndian = [](size_t size) {
      return std::string{0, 0, static_cast<char>(size >> 8), static_cast<char>(size)};
    };
    std::string added;
    for (const auto& [type, body] : boxes) added.append(bigEndian(body.size() + 8)).append(type).append(body);
    const size_t entry = file.rfind("avc1") - 4;
    file.insert(entry + sizeAt(entry), added);
    for (const char* type : {"moov", "trak", "mdia", "minf", "stbl", "stsd", "avc1"}) {
      const size_t at = file.rfind(type) - 4;
      file.replace(at, 4, bigEndian(sizeAt(at) + added.size()));
    }
    write(name, file);
  }
};

TEST_F(Keeping, FurtherVideoStreams) {
  ok(std::string(kVideo) + "-f lavfi -i testsrc2=s=32x32:r=25:d=2 -map 0 -map 1 -c:v libx264 -g 12 a.mp4");
  roundTrip("a.mp4");
  const auto second = [&](const std::string& name) {
    return linesOf(ok("ff -i " + name + " -map 0:v:1 -fps_mode passthrough -f framemd5 - | hashes"));
  };
  const Lines all = second("a.mp4");
  ASSERT_EQ(all.size(), 50);
  EXPECT_EQ(second("back.mkv"), all);
  ok("rdvdec a.rdv --from 0.6 --to 1.4 --verify -o part.mkv");
  EXPECT_EQ(second("part.mkv"), Lines(all.begin() + 15, all.begin() + 35));
  ok("cat a.rdv | rdvdec - --from 0.6 --to 1.4 -o piped.mkv");
  EXPECT_EQ(second("piped.mkv"), second("part.mkv"));
  ok("ff -i a.mp4 -f lavfi -i sine=d=2 -map 0 -map 1 -c:v copy b.mp4; rdvenc b.mp4; rdvdec b.rdv --verify -o b.nut");
  ok("rdvenc a.rdv --frames :7 -o 1.rdv; rdvenc a.rdv --frames 7: -o 2.rdv; rdvenc --join 1.rdv 2.rdv -o j.rdv\n"
     "rdvdec --verify j.rdv --against a.mp4");
}

TEST_F(Keeping, CoverArtAndAttachments) {
  write("font.ttf", "not really a font");
  ok(std::string(kVideo) + "-frames 1 cover.png\n" + kVideo +
     "-i cover.png -map 0 -map 1 -c:v:0 libx264 -c:v:1 copy -disposition:v:1 attached_pic a.mp4");
  roundTrip("a.mp4");
  EXPECT_EQ(ok("ff -i back.mkv -map 0:v:1 -c copy -f rawvideo -"), read("cover.png"));
  ok(std::string(kVideo) + "-c:v ffv1 -attach font.ttf -metadata:s:t mimetype=font/ttf b.mkv");
  roundTrip("b.mkv");
  ok("rdvdec a.rdv --frames 3,7 -o list.mkv; ff -dump_attachment:t back.ttf -i list.mkv -f null -");
  EXPECT_EQ(read("back.ttf"), read("font.ttf"));
  EXPECT_THAT(ok("rdvdec --info a.rdv"), HasSubstr("attachment  17 bytes, filename \"font.ttf\""));
}

TEST_F(Keeping, TimecodesAlsoInACut) {
  ok(std::string(kVideo) + "-r 25 -c:v png -timecode 10:00:00:00 a.mov");
  roundTrip("a.mov");
  const std::string timecode = "probe stream_tags=timecode -select_streams v ";
  EXPECT_EQ(ok(timecode + "back.mkv"), "10:00:00:00\n");
  EXPECT_EQ(ok("rdvdec a.rdv --from 1.5 --verify -o b.mov; " + timecode + "b.mov"), "10:00:01:12\n");
  EXPECT_EQ(ok("rdvenc a.mov --frames 27: -o c.rdv; rdvdec c.rdv -o c.mov; " + timecode + "c.mov"), "10:00:01:02\n");
  ok("rdvdec a.rdv --fps 30 --verify -o d.mov");
  ok("rdvenc a.mov --frames :27 -o b.rdv; rdvenc --join b.rdv c.rdv -o j.rdv; rdvdec --verify j.rdv --against a.mov");
}

TEST_F(Keeping, OverlappingSubtitlesInQuickTime) {
  write("words.srt", "1\n00:00:00,200 --> 00:00:01,000\none\n\n2\n00:00:00,500 --> 00:00:01,500\ntwo\n");
  ok(std::string(kVideo) + "-i words.srt -c:v ffv1 a.mkv; rdvenc a.mkv; rdvdec a.rdv --verify -o b.mov");
  EXPECT_EQ(ok("ff -i b.mov -f srt - | tr -d '\\r' | sed 's/<[^>]*>//g; s/00:00:0//g' | paste -sd' '"),
            "1 0,200 --> 0,500 one  2 0,500 --> 1,000 one two  3 1,000 --> 1,500 two \n");
}

TEST_F(Keeping, ChaptersWithTheSameStart) {
  write("marks.txt",
        ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/2\nSTART=1\nEND=4\ntitle=A\n[CHAPTER]\nTIMEBASE=1/"
        "2\nSTART=1\nEND=2\ntitle=B\n");
  ok(std::string(kVideo) + "-i marks.txt -c:v ffv1 a.nut");
  roundTrip("a.nut");
  EXPECT_EQ(ok("probe chapter_tags=title back.mkv"), "A B\n");
  // FFmpeg writes both into Matroska as they are, but then reads only the first.
  ok(std::string(kVideo) + "-i marks.txt -map 0 -map 0 -c:v ffv1 b.mkv");
  fails("rdvenc b.mkv", 1, "cannot store its nested, unordered or alternative chapters; --allow-loss");
  ok("rdvenc b.mkv --allow-loss; rdvdec --verify b.rdv --against b.mkv");
}

TEST_F(Keeping, DataStreams) {
  ok(std::string(kVideo) + "-f data -i clip.raw -map 0 -map 1 -c:v libx264 -c:d copy -copy_unknown a.ts");
  roundTrip("a.ts");
  EXPECT_THAT(ok("rdvdec --info again.rdv"), HasSubstr("data        bin_data"));
}

TEST_F(Keeping, TheSideDataOfAStream) {
  ok(std::string(kVideo) +
     "-c:v libx264 -pix_fmt yuv420p10le -vf setparams=color_trc=smpte2084 -color_trc smpte2084 a.mp4");
  using namespace std::string_literals;
  addToSampleEntry(
      "a.mp4", {{"mdcv", "\x21\x34\x9b\xaa\x19\x96\x08\xfc\x8a\x48\x39\x08\x3d\x13\x40\x42\0\x98\x96\x80\0\0\0\x32"s},
                {"clli", "\x03\xe8\x01\x90"},
                {"colr", "prof" + std::string(128, 'p')},
                {"st3d", "\0\0\0\0\2"s}});
  roundTrip("a.mp4");
  EXPECT_THAT(ok("rdvdec --info again.rdv"), AllOf(HasSubstr("mastering_display"), HasSubstr("content_light_level"),
                                                   HasSubstr("icc_profile"), HasSubstr("stereo3d")));
  EXPECT_THAT(ok("probe stream_side_data back.mkv"),
              AllOf(HasSubstr("Mastering display"), HasSubstr("1000,400"), HasSubstr("side by side")));
  fails("rdvdec -q a.rdv -o b.mp4", 0, "the HDR pictures are not tone-mapped");
}

TEST_F(Keeping, TheEdgesToCrop) {
  ok(std::string(kVideo) + "-c:v libx264 a.mp4");
  std::string aperture;  // 48/1 by 40/1, in the middle
  for (const char value : std::string{48, 1, 40, 1, 0, 1, 0, 1}) aperture += std::string{0, 0, 0, value};
  addToSampleEntry("a.mp4", {{"clap", aperture}});
  ok("rdvenc a.mp4 --verify; rdvdec a.rdv --verify -o b.mkv; rdvenc b.mkv; rdvdec b.rdv -o b.webm");
  EXPECT_EQ(ok("probe stream=width,height b.webm"), "48,40\n");
}

TEST_F(Keeping, TheSideDataOfFrames) {
  ok(std::string(kVideo) +
     "-c:v libx264 -bf 0 -g 5 -bsf:v h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+secret a.mkv");
  roundTrip("a.mkv");
  EXPECT_THAT(read("again.rdv"), HasSubstr("secret"));
  fails("rdvdec -q a.rdv -o b.nut", 0, "does not keep the side data");
}

TEST_F(Keeping, TheOrderOfFields) {
  ok(std::string(kVideo) + "-vf setfield=bff -c:v libx264 -flags +ildct+ilme a.mkv");
  roundTrip("a.mkv");
  const auto deinterlaced = [&](const std::string& name) { return ok("ff -i " + name + " -vf yadif=1 -f md5 -"); };
  EXPECT_EQ(deinterlaced("back.mkv"), deinterlaced("a.mkv"));
  ok("rdvdec a.rdv -o b.y4m");
  EXPECT_THAT(read("b.y4m").substr(0, 40), HasSubstr(" Ib "));
  fails("rdvdec -q a.rdv -o b.nut", 0, "does not keep the order of interlaced fields");
}

TEST_F(Keeping, LoopCounts) {
  ok(std::string(kVideo) + "-plays 3 a.apng; ff -i a.apng -loop -1 once.gif");
  roundTrip("a.apng");
  ok("rdvdec again.rdv -o b.apng; rdvenc once.gif; rdvdec once.rdv -o b.gif");
  EXPECT_EQ(read("b.apng").at(read("b.apng").find("acTL") + 11), 3);
  EXPECT_THAT(read("b.gif"), Not(HasSubstr("NETSCAPE")));
}

TEST_F(Keeping, Dispositions) {
  ok(std::string(kVideo) +
     "-f lavfi -i sine=d=2 -map 0 -map 1 -map 1 -c:v ffv1 -c:a flac -disposition:v original "
     "-disposition:a:0 comment -disposition:a:1 default+forced a.mkv");
  roundTrip("a.mkv");
  EXPECT_EQ(ok("probe stream_disposition back.mkv"), ok("probe stream_disposition a.mkv"));
}

TEST_F(Keeping, AStreamThatCannotBeStoredFailsTheJobUnlessThatIsAllowed) {
  // The middle has a stream that the start does not announce.
  ok("ff -f lavfi -i testsrc=s=64x48:d=12,noise=alls=50:allf=t -c:v libx264 -qp 5 1.ts\n"
     "ff -f lavfi -i testsrc=s=64x48:d=1 -f lavfi -i sine=d=1 -c:v libx264 -output_ts_offset 12.1 -tables_version 1 "
     "2.ts\n"
     "cat 1.ts 2.ts 1.ts >a.ts");
  fails("rdvenc -q a.ts", 1, "a.ts: cannot store its late stream 1 (audio, mp2); --allow-loss stores the rest");
  EXPECT_THAT(files(), Not(testing::Contains("a.rdv")));
  fails("cat a.ts | rdvenc -q - -o piped.rdv", 1, "--allow-loss stores the rest; piped.rdv has 625 frames");
  fails("rdvdec --verify piped.rdv --against a.ts", 3, "lacks the");
  EXPECT_THAT(ok("rdvenc a.ts --allow-loss --verify; rdvdec --verify a.rdv --against a.ts; rdvdec --info a.rdv"),
              HasSubstr("left out    late stream 1"));
}

TEST_F(Keeping, EachImageHasItsOwnOrientation) {
  using namespace std::string_literals;
  ok(std::string(kVideo) + "-frames 2 %d.jpg");
  const std::string turned =
      "\xff\xe1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s;
  write("1.jpg", read("1.jpg").insert(2, turned));
  ok("rdvenc %d.jpg -o a.rdv --verify; rdvdec a.rdv -o b.mp4");
  EXPECT_EQ(ok("probe stream=width,height b.mp4; probe stream=width,height b-2.mp4"), "48,64\n64,48\n");
}

TEST_F(Keeping, LimitedRangeGrey) {
  write("grey.raw", std::string(size_t{16} * 16, '\x47'));
  ok("ff -f rawvideo -pix_fmt gray -s 16x16 -color_range tv -i grey.raw -c:v ffv1 -color_range tv a.mkv");
  roundTrip("a.mkv");
  EXPECT_EQ(ok("rdvdec a.rdv --pix-fmt rgb24 --format raw -o -"), std::string(size_t{16} * 16 * 3, '\x40'));
  for (const std::string name : {"b.png", "b.mov", "b.nut", "b.avi"})
    fails("rdvdec -q a.rdv -o " + name, 0, "limited-range");
}

TEST_F(Keeping, AMatrixThatCannotBeConvertedIsRefused) {
  ok(std::string(kVideo) + "-vf format=yuv444p,setparams=colorspace=ycgco -colorspace ycgco -c:v ffv1 a.mkv");
  roundTrip("a.mkv");
  fails("rdvdec a.rdv --pix-fmt rgb24 -o b.mkv", 1, "cannot convert the colours of the matrix ycgco");
}

TEST_F(Keeping, AnExportIsSplitOnlyWhereItsFilesWouldDiffer) {
  ok("i=0; for p in rgba pal8 rgba; do " + std::string(kVideo) +
     "-frames 1 -pix_fmt $p $((++i)).png; done; rdvenc %d.png -o a.rdv");
  EXPECT_EQ(ok("rdvdec -q a.rdv --verify -o b.mkv 2>&1"), "");
  EXPECT_EQ(pictureHashes("b.mkv").size(), 3);
  ok("for m in bt709 bt2020nc; do " + std::string(kVideo) +
     "-vf format=yuv420p,setparams=colorspace=$m -colorspace $m -c:v ffv1 $m.mkv; done\n"
     "rdvenc bt709.mkv bt2020nc.mkv; rdvenc --join bt709.rdv bt2020nc.rdv -o c.rdv");
  fails("rdvdec -q c.rdv --verify -o c.mkv", 0, "the export is split");
  EXPECT_EQ(ok("probe stream=color_space c-2.mkv"), "bt2020nc\n");
}

TEST_F(Keeping, LongPauses) {
  ok("ff -f lavfi -i testsrc=s=64x64:r=25 -frames:v 4 -vf 'settb=1/90000,setpts=PTS+gte(N\\,2)*24000/TB' -fps_mode "
     "passthrough -enc_time_base 1/90000 -c:v rawvideo a.nut; rdvenc a.nut");
  for (const std::string name : {"b.mov --verify", "b.mp4", "b.mkv --verify"}) {
    EXPECT_EQ(ok("rdvdec a.rdv -o " + name + "; probe packet=pts_time " + name.substr(0, 5)),
              "0.000000 0.040000 24000.080000 24000.120000\n");
  }
  ok("rdvdec a.rdv --verify -o b.avi");
  fails("rdvdec -q a.rdv -o b.apng", 0, "rounds the length of a long pause");
}

TEST_F(Keeping, AnAviExportHasTheRateOfItsFrames) {
  for (const std::string rate : {"30/1", "30000/1001"}) {
    ok("ff -y -f lavfi -i testsrc=s=64x48:r=" + rate +
       " -frames 60 -c:v ffv1 a.mkv; rdvenc -f a.mkv; rdvdec -f a.rdv --verify -o b.avi");
    EXPECT_EQ(ok("probe stream=avg_frame_rate,nb_frames b.avi"), rate + ",60\n");
  }
}

TEST_F(Keeping, TheExportOfACutFileStartsAtZero) {
  makeClip();
  EXPECT_EQ(ok("rdvenc clip.rdv --from 2 -o a.rdv; rdvdec a.rdv; probe format=start_time,duration a.mkv"),
            "0.000000,1.000000\n");
}

TEST_F(Keeping, TimesThatFfprobePrintsChooseTheirFrames) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=30000/1001:d=1 -c:v png a.mov; rdvenc a.mov");
  EXPECT_EQ(ok("rdvdec a.rdv --at $(probe packet=pts_time a.mov | tr ' ' ,) -o at/%d.png; ls at | wc -l"), "30\n");
}

}  // namespace
}  // namespace rdv::test
