// Tests that truncated sources are reported as damaged, and that complete ones which look similar are not.

#include <gmock/gmock.h>

#include "support.h"

namespace rdv::test {
namespace {

struct Container {
  std::string format;
  std::string options;
  // The last occurrence of these bytes, moved by `offset`, is a boundary between two packets. It is empty if truncation
  // at a boundary cannot be detected.
  std::string boundary;
  int offset = 0;

  friend std::ostream& operator<<(std::ostream& out, const Container& container) { return out << container.format; }
};

const char* const kAudioInput = "-f lavfi -i sine=d=1:r=48000 ";

class Truncation : public MediaTest, public testing::WithParamInterface<Container> {
 protected:
  // Reads the bytes as a file and as a pipe.
  void expectDamaged(const std::string& bytes, bool damaged) const {
    writeFile("input", bytes);
    EXPECT_EQ(readClip(path("input")).damaged, damaged) << "a file of " << bytes.size() << " bytes";
    EXPECT_EQ(readThroughPipe("input").damaged, damaged) << "a pipe of " << bytes.size() << " bytes";
  }
};

TEST_P(Truncation, IsDetectedInFilesAndPipes) {
  const auto& [format, options, boundary, offset] = GetParam();
  std::ignore = makeWithFfmpeg("whole", kAudioInput + options + " -f " + format);
  const std::string whole = readFile("whole");
  expectDamaged(whole, false);
  // An odd size lies inside a packet wherever those have a fixed size.
  for (const size_t percent : {85, 93}) expectDamaged(whole.substr(0, whole.size() * percent / 100 | 1), true);
  if (!boundary.empty()) {
    ASSERT_NE(whole.rfind(boundary), std::string::npos);
    expectDamaged(whole.substr(0, whole.rfind(boundary) + offset), true);
  }
}

TEST_P(Truncation, IsNotReportedForAWholeFileThatWasWrittenToAPipe) {
  const Container& container = GetParam();
  const std::string fragments = container.format == "mov" ? " -movflags frag_keyframe+empty_moov" : "";
  std::ignore =
      makeWithFfmpeg("whole", kAudioInput + container.options + fragments + " -seekable 0 -f " + container.format);
  expectDamaged(readFile("whole"), false);
}

using namespace std::string_literals;

INSTANTIATE_TEST_SUITE_P(
    Containers, Truncation,
    testing::Values(Container{"avi", "-c:v ffv1 -c:a pcm_s16le", "idx1"},
                    Container{"flv", "-c:v libx264 -c:a aac", "\xaf\x01", -11}, Container{"gif", "", "\x21\xf9\x04"},
                    Container{"apng", "", "fcTL", -4}, Container{"mpegts", "-c:v libx264 -c:a aac"},
                    Container{"asf", "", "\x90\x08\x00\x33"s},
                    Container{"ogg", "-c:v libvpx -c:a flac -page_duration 100000", "OggS"},
                    Container{"mov", "-c:v png -an -movflags faststart", "\x89PNG"},
                    Container{"mp4", "-g 2 -an -movflags frag_keyframe+empty_moov+skip_trailer", "mdat", -4},
                    Container{"matroska", "-c:v ffv1 -c:a flac", "\x1c\x53\xbb\x6b"},
                    Container{"nut", "-c:v ffv1", "NX\xdd\x67"}, Container{"ivf", "-c:v libvpx -an"},
                    Container{"vob", "-r 25"}, Container{"dv", "-s 720x576 -r 25 -pix_fmt yuv420p -ac 2 -t 0.2"},
                    Container{"mxf", "-r 25", "\x06\x0e\x2b\x34\x02\x05\x01\x01\x0d\x01\x02\x01\x01\x04"},
                    Container{"rm", "-an"}, Container{"swf", "-an"}),
    [](const auto& container) { return container.param.format; });

using Completeness = MediaTest;

TEST_F(Completeness, AnIvfHeaderCountsTheFrames) {
  std::ignore = makeWithFfmpeg("a.ivf", "-c:v libvpx");
  std::ignore = makeWithFfmpeg("b.ivf", "-c:v libvpx -frames:v 7");
  writeFile("b.ivf", readFile("a.ivf").substr(0, 32) + readFile("b.ivf").substr(32));
  EXPECT_TRUE(readClip(path("b.ivf")).damaged);
}

TEST_F(Completeness, AFragmentedMp4IsCheckedAgainstItsIndexAndItsStatedDuration) {
  const std::string fragments =
      "-g 5 -bf 0 -movie_timescale 1000 -movflags frag_keyframe+empty_moov+default_base_moof+skip_trailer";
  std::ignore = makeWithFfmpeg("indexed.mp4", fragments + "+global_sidx");
  std::ignore = makeWithFfmpeg("timed.mp4", fragments);
  std::string timed = readFile("timed.mp4");
  replaceInBoxes(timed, timed.find("mvex") + 4, 0, bigEndian(16) + "mehd" + bigEndian(0) + bigEndian(1000),
                 {timed.find("moov"), timed.find("mvex")});
  for (const std::string& whole : {readFile("indexed.mp4"), timed}) {
    writeFile("a.mp4", whole);
    EXPECT_FALSE(readClip(path("a.mp4")).damaged);
    writeFile("a.mp4", whole.substr(0, whole.rfind("moof") - 4));
    EXPECT_TRUE(readClip(path("a.mp4")).damaged);
  }
}

TEST_F(Completeness, AWholeFileMayHaveAWrongHeaderOrBytesAfterItsEnd) {
  std::ignore = makeWithFfmpeg("a.avi", "-c:v ffv1");
  std::string avi = readFile("a.avi");
  avi[6] = 9;                        // the size of the file
  avi[avi.find("strh") + 40] = 100;  // the number of frames
  std::ignore = makeWithFfmpeg("a.flv", "");
  std::string flv = readFile("a.flv");
  flv[flv.find("filesize") + 9] = 0x41;
  std::ignore = makeWithFfmpeg("a.gif", "");
  std::ignore = makeWithFfmpeg("a.mp4", "");
  for (const std::string& bytes : {avi, flv, readFile("a.gif") + "words", readFile("a.mp4") + "some more words"}) {
    writeFile("input", bytes);
    const DecodedClip clip = readClip(path("input"));
    EXPECT_FALSE(clip.damaged) << bytes.substr(0, 3);
    ASSERT_EQ(clip.frames.size(), 10);
    EXPECT_NEAR(toSeconds(clip.frames.back().time().duration, clip.frames.back().description().timeBase), 0.1, 0.001);
  }
}

TEST_F(Completeness, TransportStreamsMayBeJoinedEndToEnd) {
  std::ignore = makeWithFfmpeg("a.ts", kAudioInput + "-c:v libx264 -c:a aac"s);
  writeFile("both.ts", readFile("a.ts") + readFile("a.ts"));
  const DecodedClip clip = readClip(path("both.ts"));
  EXPECT_FALSE(clip.damaged);
  EXPECT_EQ(clip.frames.size(), 20);
}

TEST_F(Completeness, PartOfAPacketIsNotDecoded) {
  std::ignore = makeWithFfmpeg("a.avi", "-c:v mjpeg");
  const std::string whole = readFile("a.avi");
  writeFile("a.avi", whole.substr(0, whole.find("idx1") - 100));
  const DecodedClip clip = readClip(path("a.avi"));
  EXPECT_TRUE(clip.damaged);
  EXPECT_EQ(clip.frames.size(), 9);
}

TEST_F(Completeness, AFileThatIsOpenForWritingIsDamaged) {
  const std::string file = makeWithFfmpeg("a.mkv", "-c:v ffv1");
  std::ofstream writer(file, std::ios::app);
  EXPECT_TRUE(readClip(file).damaged);
  writer.close();
  EXPECT_FALSE(readClip(file).damaged);
}

TEST_F(Completeness, RawFramesThatShrinkOrGrowWhileTheyAreReadAreDamaged) {
  constexpr size_t kFrameBytes = 256;
  for (const size_t frames : {1000, 3000}) {
    writeFile("a.raw", std::string(2000 * kFrameBytes, 'G'));
    int packets = 0;
    const auto resize = [&] {
      if (++packets == 100) std::filesystem::resize_file(path("a.raw"), frames * kFrameBytes);
      return false;
    };
    EXPECT_TRUE(readClip(path("a.raw"), {.raw = parseRawFormat("16x16:gray@30"), .interrupted = resize}).damaged);
  }
}

TEST_F(Completeness, AWrongChecksumIsDamage) {
  const std::string pattern = makeWithFfmpeg("%d.png", "-pix_fmt pal8");
  std::string image = readFile("5.png");
  image[image.find("PLTE") + 10] ^= 1;
  writeFile("5.png", image);
  EXPECT_TRUE(readClip(pattern).damaged);
}

}  // namespace
}  // namespace rdv::test
