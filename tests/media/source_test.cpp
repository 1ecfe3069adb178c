// Tests Source on files that the ffmpeg program writes: their pixels, times and tracks, and the errors for bad inputs.

#include <sys/stat.h>

#include <fstream>

#include "media/pixel/framemd5.h"
#include "support.h"

namespace rdv::test {
namespace {

using Sources = MediaTest;

TEST_F(Sources, HashAsFfmpegDoes) {
  for (const std::string format : {"bgr0", "rgb24", "yuv420p", "gbrp10le", "rgb48be", "nv12"}) {
    const std::string options = "-c:v rawvideo -pix_fmt " + format;
    const DecodedClip clip = readClip(makeWithFfmpeg("a:%d.nut", options, "401x301"));
    std::ifstream expected(makeWithFfmpeg("hashes", options + " -f framemd5", "401x301"));
    FrameMd5 md5;
    size_t index = 0;
    for (std::string line; std::getline(expected, line);) {
      if (line.starts_with('#')) continue;
      const SourceFrame& frame = clip.frames.at(index++);
      // The last 44 characters of a line are the frame's size and its hash.
      EXPECT_TRUE(md5.line(frame.description(), pictureOf(frame).view(), frame.time())
                      .ends_with(line.substr(line.size() - 44) + "\n"))
          << format;
    }
    EXPECT_EQ(index, 10);
  }
}

TEST_F(Sources, ReportTruncationAfterTheGoodFrames) {
  for (const auto& [name, options] : {std::pair{"a.mkv", "-c:v ffv1"},
                                      {"a.nut", "-c:v rawvideo -pix_fmt bgr0"},
                                      {"a.y4m", "-pix_fmt yuv420p"},
                                      {"a.rgb", "-pix_fmt bgr0"}}) {
    const std::string file = makeWithFfmpeg(name, options, "320x240");
    SourceOptions settings;
    if (file.ends_with("rgb")) settings.raw = parseRawFormat("320x240:bgr0@10");
    EXPECT_FALSE(readClip(file, settings).damaged) << name;
    std::filesystem::resize_file(file, std::filesystem::file_size(file) * 65 / 100);
    const DecodedClip clip = readClip(file, settings);
    EXPECT_TRUE(clip.damaged) << name;
    EXPECT_NEAR(static_cast<double>(clip.frames.size()), 6, 1) << name;
  }
}

TEST_F(Sources, RefuseWhatHasNoVideo) {
  std::ofstream(path("text.mp4")) << "hello";
  std::ofstream(path("empty.mkv")).flush();
  for (const std::string& file : {path("text.mp4"), path("empty.mkv"), path("absent"), path(""),
                                  makeWithFfmpeg("a.flac", "-f lavfi -i sine=d=1")}) {
    EXPECT_THROW(readClip(file), Error) << file;
  }
}

TEST_F(Sources, AreCalledLossyOnlyIfTheyCannotBeLossless) {
  for (const std::string codec : {"mpeg4", "mjpeg", "libx264 -pix_fmt yuv420p"}) {
    EXPECT_TRUE(Source(makeWithFfmpeg("a.mkv", "-c:v " + codec)).lossy()) << codec;
  }
  for (const std::string codec : {"ffv1", "ljpeg", "jpegls", "libx264 -pix_fmt yuv420p -qp 0", "libx264 -qp 0 -g 1",
                                  "libvpx-vp9 -lossless 1 -deadline realtime"}) {
    EXPECT_FALSE(Source(makeWithFfmpeg("a.mkv", "-c:v " + codec)).lossy()) << codec;
  }
}

TEST_F(Sources, RefuseAPictureThatIsTooWide) {
  const std::string file = makeWithFfmpeg("a.nut", "-c:v ffv1 -frames:v 1", "16386x2");
  try {
    readClip(file);
    ADD_FAILURE() << "the picture was accepted";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::kFailed);
    EXPECT_EQ(error.cause(), pictureTooLarge(16386, 2).cause());
  }
}

TEST_F(Sources, KeepVp9Alpha) {
  const DecodedClip clip = readClip(makeWithFfmpeg("a.webm", "-pix_fmt yuva420p -c:v libvpx-vp9 -deadline realtime"));
  EXPECT_EQ(clip.frames.at(0).description().format.layout.name, "yuva420p");
}

TEST_F(Sources, ReadASequenceAcrossItsGaps) {
  const std::string pattern = makeWithFfmpeg("f%03d.png", "-start_number 120");
  EXPECT_EQ(readClip(pattern).frames.size(), 10);
  EXPECT_TRUE(Source(pattern).takeWarnings().empty());
  for (const char* name : {"f121.png", "f126.png", "f127.png"}) std::filesystem::remove(path(name));
  std::vector<FrameTime> times;
  for (const SourceFrame& frame : readClip(pattern).frames) times.push_back(frame.time());
  EXPECT_EQ(times, (std::vector<FrameTime>{{0, 2}, {2, 1}, {3, 1}, {4, 1}, {5, 3}, {8, 1}, {9, 1}}));
  EXPECT_EQ(Source(pattern).takeWarnings().size(), 1);
  EXPECT_EQ(Source(pattern).firstDescription().frameRate, (Rational{25, 1}));
}

TEST_F(Sources, StopWaitingWhenInterrupted) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), 0600), 0);
  int polls = 0;
  EXPECT_THROW(readClip(path("pipe"), {.interrupted = [&] { return ++polls > 2; }}), Error);
  EXPECT_GT(polls, 2);
}

TEST_F(Sources, AudioSurvivesARoundTripThroughMatroska) {
  const DecodedClip clip =
      readClip(makeWithFfmpeg("a.mkv", "-f lavfi -i sine=d=1 -c:v ffv1 -c:a flac -metadata:s:a title=mic"));
  ASSERT_FALSE(clip.packets.empty());
  const int file = create("out");
  Sink sink(file, {SinkKind::kMkv, clip.frames.at(0).description(), clip.metadata});
  for (const TrackPacket& packet : clip.packets) sink.write(packet);
  for (const SourceFrame& frame : clip.frames) sink.write(pictureOf(frame).view(), frame.time());
  sink.finish();
  close(file);
  const DecodedClip copy = readClip(path("out"));
  EXPECT_EQ(copy.metadata.tracks.at(0).codec, "flac");
  EXPECT_TRUE(std::ranges::equal(copy.packets, clip.packets, {}, &TrackPacket::data, &TrackPacket::data));
}

}  // namespace
}  // namespace rdv::test
