// Tests that frames and audio samples get exactly the times that a MOV file's edit list gives them. Each test patches
// an edit list into a generated file.

#include <cstring>

#include "support.h"

namespace rdv::test {
namespace {

struct Span {
  int from = 0;  // in milliseconds; -1 makes an empty edit
  int length = 0;
};

class EditList : public MediaTest, public testing::WithParamInterface<std::string> {
 protected:
  // Writes ten seconds in which no two frames or sound packets are alike.
  void SetUp() override {
    MediaTest::SetUp();
    const std::string options =
        "-f lavfi -i anoisesrc=r=48000:d=10 -vf loop=9:10,format=yuv420p,geq=N*2:128:128,setpts=N -g 20 "
        "-movie_timescale 1000 " +
        GetParam();
    unedited_ = readClip(makeWithFfmpeg("whole.mov", options));
  }

  // Reads the same file with these edits in both tracks. Its movie box comes last, so no sample moves.
  [[nodiscard]] DecodedClip readWithEdits(const std::vector<Span>& spans) const {
    std::string file = readFile("whole.mov");
    size_t track = file.rfind("moov");
    // These are the time scales of the video track and of the audio track.
    for (const int64_t timeScale : {10'240, 48'000}) {
      track = file.find("trak", track + 1);
      const size_t list = file.find("elst", track);
      const int64_t firstTick = readBigEndian(file, list + 16);
      std::string entries = bigEndian(spans.size());
      for (const Span& span : spans) {
        const int64_t start = span.from < 0 ? -1 : firstTick + span.from * timeScale / 1000;
        entries += bigEndian(span.length) + bigEndian(start) + bigEndian(1 << 16);
      }
      replaceInBoxes(file, list + 8, 16, entries, {file.rfind("moov"), track, file.find("edts", track), list});
    }
    writeFile("edited.mov", file);
    return readClip(path("edited.mov"));
  }

  // Expects each frame where its edit puts it, and every frame that starts within an edit.
  static void expectFrames(const DecodedClip& clip, const std::vector<Span>& spans) {
    // A frame lasts 100 ms, and its luma is twice its number.
    auto frame = clip.frames.begin();
    int start = 0;
    for (const Span& span : spans) {
      for (int number = (span.from + 99) / 100; span.from >= 0 && number * 100 < span.from + span.length; ++number) {
        ASSERT_NE(frame, clip.frames.end());
        EXPECT_EQ(pictureOf(*frame).view().data[0][0], 2 * number);
        EXPECT_NEAR(1000 * toSeconds(frame->time().pts, frame->description().timeBase),
                    start + number * 100 - span.from, 0.2)
            << "frame " << number;
        ++frame;
      }
      start += span.length;
    }
    EXPECT_EQ(frame, clip.frames.end());
  }

  // Returns the runs of samples that play, as {time in the movie, time in the unedited file, count}.
  [[nodiscard]] std::vector<std::array<int64_t, 3>> playedSamples(const DecodedClip& clip) const {
    std::vector<std::array<int64_t, 3>> runs;
    for (const TrackPacket& packet : clip.packets) {
      if (packet.discard) continue;
      std::array<uint32_t, 2> skipped{};
      if (const auto* side = findValue(packet.sideData, "skip_samples")) std::memcpy(skipped.data(), side->data(), 8);
      const TrackPacket& original = *std::ranges::find(unedited_.packets, packet.data, &TrackPacket::data);
      const std::array<int64_t, 3> run{*packet.pts + skipped[0], *original.pts + skipped[0],
                                       packet.duration - skipped[0] - skipped[1]};
      if (!runs.empty() && runs.back()[0] + runs.back()[2] == run[0] && runs.back()[1] + runs.back()[2] == run[1]) {
        runs.back()[2] += run[2];
      } else {
        runs.push_back(run);
      }
    }
    return runs;
  }

  void expectExact(const std::vector<Span>& spans) const {
    const DecodedClip clip = readWithEdits(spans);
    EXPECT_FALSE(clip.damaged);
    expectFrames(clip, spans);
    std::vector<std::array<int64_t, 3>> expected;
    int start = 0;
    for (const Span& span : spans) {
      if (span.from >= 0) expected.push_back({48 * start, 48 * span.from, 48 * span.length});
      start += span.length;
    }
    EXPECT_EQ(playedSamples(clip), expected);
  }

 private:
  DecodedClip unedited_;
};

TEST_P(EditList, RemovingTheMiddleKeepsExactTimes) { expectExact({{0, 2000}, {6000, 4000}}); }

TEST_P(EditList, EditsThatStartInsideFramesRepeatAndGoBack) {
  expectExact({{-1, 300}, {5130, 1450}, {1275, 800}, {1275, 510}, {2105, 333}, {-1, 500}, {8050, 1000}});
}

TEST_P(EditList, ATrimInsideAFrameKeepsThePictureWithItsSound) {
  expectFrames(readWithEdits({{3550, 2000}}), {{3550, 2000}});
}

INSTANTIATE_TEST_SUITE_P(Codecs, EditList,
                         testing::Values("-pix_fmt yuv420p -c:v libx264 -qp 1 -bf 3 -b_strategy 0 -c:a aac",
                                         "-pix_fmt yuv420p -c:v ffv1 -c:a pcm_s16le"),
                         [](const auto& options) { return options.index == 0 ? "Reordered" : "Lossless"; });

}  // namespace
}  // namespace rdv::test
