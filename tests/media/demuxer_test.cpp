// Tests what the demuxer reads from a container beside its packets, and how it reads image sequences.

#include "media/input/demux/source_demuxer.h"

#include <gmock/gmock.h>

#include "media/input/source.h"
#include "support.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

class Demuxing : public MediaTest {
 protected:
  // Returns the container's side data, and expects it to be the same from a file and from a pipe.
  [[nodiscard]] SideData readSideData(const std::string& name) const {
    const auto read = [](const std::string& input) {
      av::ErrorWatch errors;
      std::vector<std::string> warnings;
      return SourceDemuxer(input, {}, errors, warnings).containerSideData();
    };
    EXPECT_EQ(read(makePipe(name).path), read(path(name))) << name;
    return read(path(name));
  }

  [[nodiscard]] static std::string readError(const std::string& input) {
    try {
      for (Source source(input); source.next();) {
      }
    } catch (const Error& error) {
      return error.cause();
    }
    return "";
  }
};

TEST_F(Demuxing, ReturnsTheLoopCountOfAnAnimation) {
  const auto plays = [](uint8_t count) { return SideData{{"loop_count", {count, 0, 0, 0}}}; };
  for (const auto& [name, options, expected] : {std::tuple{"a.gif", "-loop 0", plays(0)},
                                                {"a.gif", "-loop 2", plays(3)},
                                                {"a.gif", "-loop -1", {}},
                                                {"a.apng", "-plays 0", plays(0)},
                                                {"a.apng", "-plays 3", plays(3)},
                                                {"a.apng", "-plays 1", {}}}) {
    std::ignore = makeWithFfmpeg(name, options);
    EXPECT_EQ(readSideData(name), expected) << name << " " << options;
  }
}

TEST_F(Demuxing, ReturnsTheCropWhereFfmpegDoesNot) {
  std::ignore = makeWithFfmpeg("a.mov", "-c:v png");
  EXPECT_EQ(readSideData("a.mov"), SideData{});
  std::string mov = readFile("a.mov");
  // This is a clean aperture of 57x45 pixels, half a pixel above and left of the centre. It goes at the end of the
  // sample entry.
  std::string aperture = bigEndian(40) + "clap";
  for (const int value : {57, 1, 45, 1, -1, 2, -1, 2}) aperture += bigEndian(value);
  const size_t entry = mov.rfind("stsd") + 16;
  replaceInBoxes(mov, entry + 82, 0, aperture,
                 {mov.rfind("moov"), mov.rfind("trak"), mov.rfind("mdia"), mov.rfind("minf"), mov.rfind("stbl"),
                  mov.rfind("stsd"), entry});
  writeFile("a.mov", mov);

  // The crop takes the place of the track's title, and the video element before it grows by as much.
  std::ignore = makeWithFfmpeg("a.mkv", "-c:v ffv1 -write_crc32 0 -metadata:s:v title=thirteen-long");
  std::string mkv = readFile("a.mkv");
  const std::string crop = "\x54\xbb\x81\x01\x54\xaa\x81\x02\x54\xcc\x81\x03\x54\xdd\x81\x04";
  mkv.erase(mkv.find("thirteen-long") - 3, crop.size());
  const size_t width = mkv.find("\xb0\x81\x40\xba\x81\x30");
  mkv[width - 1] = static_cast<char>(mkv[width - 1] + crop.size());
  writeFile("a.mkv", mkv.insert(width, crop));

  const SideData expected{{"frame_cropping", {1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0}}};
  for (const char* name : {"a.mov", "a.mkv"}) {
    EXPECT_EQ(readSideData(name), av::kStoresCropping ? SideData{} : expected) << name;
  }
}

TEST_F(Demuxing, TheLeftEdgeIsCroppedAsTheCodecSays) {
  const DecodedClip clip =
      readClip(makeWithFfmpeg("a.mkv", "-c:v libx264 -pix_fmt yuv420p -bsf:v h264_metadata=crop_left=16", "128x48"));
  EXPECT_EQ(clip.frames.at(0).description().format.width, 112);
}

TEST_F(Demuxing, TrailingEmptyChunksLengthenTheLastFrameOfAnAvi) {
  std::ignore = makeWithFfmpeg("a.avi", "-c:v ffv1");
  std::string avi = readFile("a.avi");
  // This makes the file look as if it was written to a pipe, without an index or sizes, and appends 25 empty chunks.
  avi.resize(avi.find("idx1"));
  avi.replace(4, 4, "\xff\xff\xff\xff").replace(avi.find("movi") - 4, 4, "\xff\xff\xff\xff");
  for (int i = 0; i < 25; ++i) avi += "00dc\0\0\0\0"s;
  writeFile("a.avi", avi);
  for (const DecodedClip& clip : {readClip(path("a.avi")), readThroughPipe("a.avi")}) {
    ASSERT_EQ(clip.frames.size(), 10);
    EXPECT_EQ(clip.frames.back().time(), (FrameTime{9, 26}));
  }
}

TEST_F(Demuxing, ImagesMayBeNumberedInMillisecondsSince1970) {
  for (const char* name : {"s_1700000000000_a.png", "s_1700000000500_a.png"})
    std::ignore = makeWithFfmpeg(name, "-frames:v 1");
  for (const char* pattern : {"s_%d_a.png", "s_%013d_a.png"}) {
    const DecodedClip clip = readClip(path(pattern));
    ASSERT_EQ(clip.frames.size(), 2);
    EXPECT_EQ(clip.frames[1].time().pts, 500);
  }
}

TEST_F(Demuxing, TheBadImageOfASequenceIsNamed) {
  for (const std::string extension : {".png", ".jpg"}) {
    const std::string pattern = makeWithFfmpeg("%d" + extension, "");
    std::filesystem::resize_file(path("5" + extension), std::filesystem::file_size(path("5" + extension)) / 2);
    EXPECT_THAT(readError(pattern), HasSubstr("/5" + extension + ": "));
  }
}

}  // namespace
}  // namespace rdv::test
