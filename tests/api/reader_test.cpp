// Tests librdv's readers from memory and callbacks, and reading in batches, by time, as RGB and from tracks.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <vector>

#include "library.h"

namespace rdv::test {
namespace {

using testing::Contains;
using testing::Pair;

class Reading : public Library {
 protected:
  void open(const std::string& name) {
    rdv_reader_close(std::exchange(reader, nullptr));
    ASSERT_EQ(rdv_reader_open(&reader, pathOf(name).c_str(), nullptr), RDV_OK) << rdv_last_error();
  }

  void expectFrameOfClip(int64_t number) {
    std::string pixels;
    rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
    ASSERT_EQ(rdv_reader_read(reader, number, &frame), RDV_OK) << rdv_last_error();
    EXPECT_TRUE(pixels == frames(number, number + 1)) << number;
  }

  // Returns the bytes of all packets from here to the end.
  std::string remainingPackets() {
    std::string bytes;
    rdv_packet packet = RDV_PACKET_INIT;
    rdv_status status = RDV_OK;
    while ((status = rdv_reader_read_packet(reader, &packet)) == RDV_OK) {
      bytes.append(static_cast<const char*>(packet.data), packet.size);
    }
    EXPECT_EQ(status, RDV_END) << rdv_last_error();
    return bytes;
  }

  static std::map<std::string, std::string> mapOf(const rdv_tag* tags) {
    std::map<std::string, std::string> map;
    for (; tags->name != nullptr; ++tags) map[tags->name] = tags->value;
    return map;
  }
};

TEST_F(Reading, FromMemory) {
  makeClip();
  const std::string file = read("clip.rdv");
  ASSERT_EQ(rdv_reader_open_memory(&reader, file.data(), file.size(), "threads=1"), RDV_OK);
  for (const int number : {29, 0, 15}) expectFrameOfClip(number);
  rdv_reader_close(reader);
  expectFailure(rdv_reader_open_memory(&reader, "no recording at all", 19, nullptr), RDV_FAILED, "not an .rdv file");
  expectFailure(rdv_reader_open_memory(&reader, nullptr, 0, nullptr), RDV_FAILED, "empty");
  expectFailure(rdv_reader_open_memory(&reader, nullptr, 5, nullptr), RDV_INVALID, "NULL");
  EXPECT_EQ(reader, nullptr);
}

TEST_F(Reading, ThroughACallbackThatGivesFewBytesOrFails) {
  struct Remote {
    std::string file;
    bool broken = false;
  };
  const rdv_read_callback fetch = [](void* user, int64_t offset, void* buffer, size_t size) -> int64_t {
    const auto& remote = *static_cast<Remote*>(user);
    EXPECT_LE(offset + size, remote.file.size());
    if (remote.broken) return -1;
    return static_cast<int64_t>(remote.file.copy(static_cast<char*>(buffer), std::min<size_t>(size, 100), offset));
  };
  makeClip();
  Remote remote{read("clip.rdv")};
  ASSERT_EQ(rdv_reader_open_callback(&reader, fetch, &remote, std::ssize(remote.file), nullptr), RDV_OK);
  expectFrameOfClip(25);
  remote.broken = true;
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "bgr0");
  expectFailure(rdv_reader_read(reader, 3, &frame), RDV_FAILED, "the callback returned -1");
  remote.broken = false;
  expectFrameOfClip(3);
}

TEST_F(Reading, ABatchTakesAnyOrderAndEachFrameItsOwnFormat) {
  makeClip();
  open("clip.rdv");
  const std::array<int64_t, 6> numbers{25, 3, 3, 29, 0, 10};
  std::array<std::string, 6> pixels;
  std::array<rdv_frame, 6> batch{};
  for (size_t i = 0; i < batch.size(); ++i) batch[i] = frameIn(pixels[i], 64, 48, i == 2 ? "rgb24" : "bgr0");
  ASSERT_EQ(rdv_reader_read_frames(reader, numbers.data(), batch.data(), batch.size()), RDV_OK) << rdv_last_error();
  for (size_t i = 0; i < batch.size(); ++i) {
    EXPECT_EQ(batch[i].time, numbers[i]);
    EXPECT_TRUE(i == 2 || pixels[i] == frames(numbers[i], numbers[i] + 1)) << i;
  }
  EXPECT_TRUE(pixels[2] == ok("rdvdec -q clip.rdv --frames 3 --format nut -o - | rgb -"));

  EXPECT_EQ(rdv_reader_read_frames(reader, nullptr, nullptr, 0), RDV_OK);
  const std::array<int64_t, 2> beyond{1, 30};
  expectFailure(rdv_reader_read_frames(reader, beyond.data(), batch.data(), 2), RDV_INVALID, "has no frame 30");
  EXPECT_TRUE(pixels[0] == frames(25, 26)) << "an invalid call changes nothing";
  expectFailure(rdv_reader_read_frames(reader, nullptr, batch.data(), 2), RDV_INVALID, "NULL");
}

class ReadingManyFiles : public Reading {
 protected:
  ~ReadingManyFiles() override { std::ranges::for_each(readers_, rdv_reader_close); }

  void add(const std::string& name, const char* options) {
    ASSERT_EQ(rdv_reader_open(&readers_.emplace_back(), pathOf(name).c_str(), options), RDV_OK) << rdv_last_error();
  }

  // Asks for each frame from the next reader in turn. If the call succeeds, the frames must be those of "clip.raw".
  rdv_status readInTurn(const std::vector<int64_t>& numbers) {
    std::vector<std::string> pixels(numbers.size());
    std::vector<rdv_frame> batch;
    std::vector<rdv_reader*> from;
    for (size_t i = 0; i < numbers.size(); ++i) {
      batch.push_back(frameIn(pixels[i], 64, 48, "bgr0"));
      from.push_back(readers_[i % readers_.size()]);
    }
    const rdv_status status = rdv_read_frames(from.data(), numbers.data(), batch.data(), numbers.size());
    for (size_t i = 0; i < numbers.size() && status == RDV_OK; ++i) {
      EXPECT_TRUE(pixels[i] == frames(numbers[i], numbers[i] + 1)) << "request " << i;
      EXPECT_EQ(batch[i].time, numbers[i]);
    }
    return status;
  }

  std::vector<rdv_reader*> readers_;
};

TEST_F(ReadingManyFiles, OneCallServesFilesOfAnyCodecWithAnyThreadsAndMemory) {
  makeClip();
  ok("rdvenc clip.rdv -c screen --keyint 0.4 -o short.rdv && rdvenc clip.rdv -c screen -e fast -o long.rdv");
  for (const char* options : {"threads=1", "threads=4", "threads=4 max-memory=8M"}) {
    std::ranges::for_each(std::exchange(readers_, {}), rdv_reader_close);
    for (const char* name : {"clip.rdv", "short.rdv", "long.rdv"}) add(name, options);
    EXPECT_EQ(readInTurn({29, 3, 17, 0, 28, 17, 11, 12, 1, 29, 13, 2}), RDV_OK) << rdv_last_error();
    for (int64_t n = 0; n < 30; ++n) EXPECT_EQ(readInTurn({n, n, n}), RDV_OK) << rdv_last_error();
    // The others keep the decoders that they have shared with it.
    rdv_reader_close(readers_.front());
    readers_.erase(readers_.begin());
    EXPECT_EQ(readInTurn({7, 7, 21, 0}), RDV_OK) << rdv_last_error();
  }
}

TEST_F(ReadingManyFiles, OneCallServesAFileThatMixesArchiveWithOtherCodecs) {
  makeClip();
  ok("rdvenc clip.rdv --to 1.5 -c archive --keyint 1 -o a.rdv && rdvenc clip.rdv --from 1.5 -c screen -o b.rdv");
  ok("rdvenc --join a.rdv b.rdv -o both.rdv");
  add("both.rdv", "threads=4");
  EXPECT_EQ(readInTurn({29, 3, 14, 15, 0, 17, 11}), RDV_OK) << rdv_last_error();
  EXPECT_EQ(readInTurn({12, 13, 14, 15, 16}), RDV_OK) << rdv_last_error();
}

TEST_F(ReadingManyFiles, AFailureNamesItsFileAndFrameAndTheReadersGoOn) {
  makeClip();
  std::string bytes = read("clip.rdv");
  bytes[bytes.size() / 2] ^= 1;
  write("damaged.rdv", bytes);
  add("clip.rdv", "threads=3");
  add("damaged.rdv", "threads=3");
  expectFailure(readInTurn({5, 5, 19, 19, 29, 29}), RDV_DAMAGED, "damaged.rdv: frame 19: is lost");
  expectFailure(readInTurn({5, 30}), RDV_INVALID, "damaged.rdv: has no frame 30");
  EXPECT_EQ(readInTurn({19, 5, 0, 29}), RDV_OK) << rdv_last_error();

  EXPECT_EQ(rdv_read_frames(nullptr, nullptr, nullptr, 0), RDV_OK);
  readers_.push_back(nullptr);
  expectFailure(readInTurn({1, 2, 3}), RDV_INVALID, "NULL");
}

TEST_F(Reading, ATimeFindsTheFrameThatTheToolFinds) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=30000/1001:d=2 -vf 'setpts=PTS+gte(N\\,20)*3/TB+7/TB' -fps_mode passthrough "
     "-c:v ffv1 -f matroska - | rdvenc - --keyint 0.5 -o a.rdv");
  open("a.rdv");
  int64_t number = -1;
  for (const std::string seconds : {"0", "0.033", "0.5", "0.7", "2", "3.666", "3.667", "4.99"}) {
    ASSERT_EQ(rdv_reader_frame_at(reader, std::stod(seconds), &number), RDV_OK) << rdv_last_error();
    EXPECT_EQ(std::to_string(number), valueIn(ok("rdvdec a.rdv --timestamps --json --at " + seconds), "frame"))
        << seconds;
  }
  expectFailure(rdv_reader_frame_at(reader, 5.1, &number), RDV_INVALID, "from 0 to 5.00");
  expectFailure(rdv_reader_frame_at(reader, -0.1, &number), RDV_INVALID, "has no frame at -0.1 s");
  expectFailure(rdv_reader_frame_at(reader, NAN, &number), RDV_INVALID, "out of range");
}

TEST_F(Reading, YuvComesAsRgbOnlyOnRequest) {
  ok("ff -f lavfi -i testsrc=s=64x48:r=1:d=1 -pix_fmt yuv444p -c:v ffv1 a.mkv");
  ok("rdvenc a.mkv");
  open("a.rdv");
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "rgb24");
  expectFailure(rdv_reader_read(reader, 0, &frame), RDV_INVALID, "cannot hold");
  frame.flags = RDV_CONVERT;
  ASSERT_EQ(rdv_reader_read(reader, 0, &frame), RDV_OK) << rdv_last_error();
  EXPECT_NE(frame.flags & RDV_CONVERT, 0) << "the frame can be used again as it is";
  const std::string expected = ok("rgb a.mkv");
  ASSERT_EQ(pixels.size(), expected.size());
  for (size_t i = 0; i < pixels.size(); ++i) {
    ASSERT_NEAR(static_cast<uint8_t>(pixels[i]), static_cast<uint8_t>(expected[i]), 1) << i;
  }
}

// A reader converts only the tiles that changed since an earlier read. A fresh one converts them all.
TEST_F(Reading, ConvertedFramesDoNotDependOnEarlierReads) {
  ok("ff -f lavfi -i smptebars=s=320x192:r=10:d=1 -f lavfi -i color=red:s=20x20:r=10:d=1 "
     "-filter_complex overlay=n*30:n*15 -c:v ffv1 a.mkv");
  ok("rdvenc a.mkv --keyint 0.5");
  const auto read = [&](int64_t number, const char* pixelFormat) {
    std::string pixels;
    rdv_frame frame = frameIn(pixels, 320, 192, pixelFormat);
    frame.flags = RDV_CONVERT;
    EXPECT_EQ(rdv_reader_read(reader, number, &frame), RDV_OK) << rdv_last_error();
    return pixels;
  };
  const std::vector<std::pair<int64_t, const char*>> reads{{0, "rgb24"}, {1, "rgb24"}, {2, "rgb24"},
                                                           {2, "rgb24"}, {8, "rgb24"}, {3, "rgb24"},
                                                           {4, "bgr24"}, {5, "bgr24"}, {6, "bgr24"}};
  std::vector<std::string> expected;
  for (const auto& [number, pixelFormat] : reads) {
    open("a.rdv");
    expected.push_back(read(number, pixelFormat));
  }
  for (size_t i = 0; i < reads.size(); ++i) EXPECT_TRUE(read(reads[i].first, reads[i].second) == expected[i]) << i;
}

TEST_F(Reading, TagsAndTracksAreThoseOfTheSource) {
  makeTalk();
  ok("ff -i talk.mkv -c copy -metadata title=Grüße -metadata:s:v title=Desk -metadata:s:a language=deu a.mkv");
  ok("rdvenc a.mkv --keyint 1");
  open("a.rdv");
  rdv_info info = RDV_INFO_INIT;
  ASSERT_EQ(rdv_reader_info(reader, &info), RDV_OK);
  EXPECT_THAT(mapOf(info.tags), Contains(Pair("title", "Grüße")));
  EXPECT_THAT(mapOf(info.video_tags), Contains(Pair("title", "Desk")));
  ASSERT_EQ(info.tracks, 1);

  rdv_track track = RDV_TRACK_INIT;
  ASSERT_EQ(rdv_reader_track(reader, 0, &track), RDV_OK);
  EXPECT_EQ(std::tuple(track.kind, std::string(track.codec), track.tick, track.setup_size),
            std::tuple(RDV_AUDIO, "flac", 0.001, 34));
  EXPECT_THAT(mapOf(track.parameters), Contains(Pair("sample_rate", "44100")));
  EXPECT_THAT(mapOf(track.tags), Contains(Pair("language", "deu")));
  expectFailure(rdv_reader_track(reader, 1, &track), RDV_INVALID, "has no track 1");
}

TEST_F(Reading, PacketsAreThoseOfTheSourceAndKeepTheirOwnPlace) {
  makeTalk();
  ok("rdvenc talk.mkv --keyint 1");
  open("talk.rdv");
  const std::string expected = ok("ff -i talk.mkv -map 0:a -c copy -f data -");
  rdv_packet first = RDV_PACKET_INIT;
  ASSERT_EQ(rdv_reader_read_packet(reader, &first), RDV_OK);
  EXPECT_EQ(std::tuple(first.track, first.flags, first.time, first.duration), std::tuple(0, RDV_PACKET_KEY, 0, 104));
  EXPECT_EQ(first.side_data->name, nullptr);
  std::string pixels;
  rdv_frame frame = frameIn(pixels, 64, 48, "yuv420p");
  ASSERT_EQ(rdv_reader_read(reader, 29, &frame), RDV_OK);
  EXPECT_TRUE(remainingPackets() == expected.substr(first.size));

  ASSERT_EQ(rdv_reader_seek_packets(reader, 25), RDV_OK);
  ASSERT_EQ(rdv_reader_read_packet(reader, &first), RDV_OK);
  EXPECT_NEAR(static_cast<double>(first.time), 2000, 250);
  ASSERT_EQ(rdv_reader_seek_packets(reader, 0), RDV_OK);
  EXPECT_TRUE(remainingPackets() == expected);
  expectFailure(rdv_reader_seek_packets(reader, 30), RDV_INVALID, "has no frame 30");
}

TEST_F(Reading, ALostPacketIsReportedOnceAndTheOthersCome) {
  makeTalk();
  ok("rdvenc talk.mkv");
  const std::string sound = ok("ff -i talk.mkv -map 0:a -c copy -f data -");
  std::string file = read("talk.rdv");
  file.at(file.find(sound.substr(sound.size() / 2, 16))) ^= 1;
  write("a.rdv", file);
  open("a.rdv");
  rdv_packet packet = RDV_PACKET_INIT;
  std::map<rdv_status, size_t> counts;
  for (int call = 0; call < 100 && !counts.contains(RDV_END); ++call) ++counts[rdv_reader_read_packet(reader, &packet)];
  EXPECT_THAT(counts, testing::ElementsAre(Pair(RDV_OK, audioHashes("talk.mkv").size() - 1), Pair(RDV_DAMAGED, 1),
                                           Pair(RDV_END, 1)));
}

TEST_F(Reading, AProgramOfTheFirstReleaseGetsOnlyTheFieldsThatItKnows) {
  struct FirstInfo {
    size_t structSize = offsetof(FirstInfo, canary);
    int64_t frames = 0;
    double seconds = 0;
    int32_t finished = 0;
    std::array<int64_t, 3> canary{1, 2, 3};
  } info;
  makeClip();
  open("clip.rdv");
  ASSERT_EQ(rdv_reader_info(reader, reinterpret_cast<rdv_info*>(&info)), RDV_OK);
  EXPECT_EQ(std::tuple(info.structSize, info.frames, info.seconds, info.finished), std::tuple(32, 30, 3.0, 1));
  EXPECT_THAT(info.canary, testing::ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace rdv::test
