// What damage can cost, and what --salvage gets back.

#include <fmt/core.h>

#include "container/chunk.h"
#include "container/reader.h"
#include "container/writer.h"
#include "tests/support/layouts.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using container::ChunkType;
using testing::AllOf;
using testing::HasSubstr;

class Salvage : public Workspace {
 protected:
  // Flips a bit in the middle of the first chunk of this type.
  void flipIn(const std::string& name, ChunkType type) const {
    std::string file = read(name);
    const std::vector<uint8_t> bytes(file.begin(), file.end());
    size_t at = container::kSignature.size();
    const auto header = [&] { return container::parseHeader(std::span(bytes).subspan(at)).value(); };
    while (header().type != type) at += header().chunkBytes();
    file[at + header().chunkBytes() / 2] ^= 1;
    write(name, file);
  }

  // Returns the standard error of a salvage, which must end with exit code 3.
  std::string salvage(const std::string& command) const {  // NOLINT(modernize-use-nodiscard)
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.code, 3) << command << '\n' << outcome.err;
    return outcome.err;
  }

  [[nodiscard]] std::string keyFrames(const std::string& flags) const {
    return ok("rdvenc -qf a.raw " + flags + R"(; rdvdec -q --verify a.rdv
      rdvdec --timestamps a.rdv | grep -n '"key":true' | awk -F: '{print $1 - 1}' | xargs)");
  }
};

TEST_F(Salvage, AChangingPictureGetsAKeyFrameEveryTenMinutes) {
  // There is a frame each minute. One pixel changes until minute 24, and again in minutes 50 and 51.
  std::string picture = frames(0, 1);
  std::string video;
  for (int minute = 0; minute < 70; ++minute) {
    if (minute < 25 || minute == 50 || minute == 51) picture[0] = static_cast<char>(minute);
    video += picture;
  }
  write("a.raw", video);
  const std::string raw = "--raw 64x48:bgr0@1/60 ";
  EXPECT_EQ(keyFrames(raw), "0 10 20 50\n");
  EXPECT_EQ(keyFrames(raw + "-j1 -c rdvideo"), "0 10 20 50\n");
  EXPECT_EQ(keyFrames(raw + "--keyint 1h"), "0 60\n");
}

TEST_F(Salvage, ADamagedSyncChunkCostsNothing) {
  makeTalk();
  ok("rdvenc talk.mkv");
  flipIn("talk.rdv", ChunkType::kSync);
  for (const char* command : {"rdvdec --verify talk.rdv", "rdvdec --info talk.rdv", "rdvenc talk.rdv -o b.rdv"}) {
    fails(command, 3, "--salvage");
  }
  EXPECT_THAT(salvage("rdvdec --salvage talk.rdv -o kept.rdv"), HasSubstr("lost nothing"));
  ok("rdvdec --verify --against talk.mkv kept.rdv");
}

TEST_F(Salvage, SoundIsKeptWhereNoPictureIsLeft) {
  makeTalk();
  ok("rdvenc talk.mkv");
  flipIn("talk.rdv", ChunkType::kKey);
  EXPECT_THAT(salvage("rdvdec --salvage talk.rdv -o kept.rdv"), AllOf(HasSubstr("frames 0 to 29"), HasSubstr("black")));
  EXPECT_NEAR(std::stod(valueIn(ok("rdvdec --verify --json kept.rdv"), "duration")), 3, 0.01);
  salvage("rdvdec --salvage talk.rdv -o direct.mkv");
  salvage("cat talk.rdv | rdvdec --salvage - -o piped.mkv");
  ok("rdvdec kept.rdv");
  for (const char* name : {"kept.mkv", "direct.mkv", "piped.mkv"}) {
    EXPECT_EQ(audioHashes(name), audioHashes("talk.mkv")) << name;
    EXPECT_EQ(ok(fmt::format("rgb {}", name)), std::string(size_t{64} * 48 * 3, 0)) << name;
  }
}

TEST_F(Salvage, RecordingsThatFollowEachOtherAreKeptApart) {
  makeTalk();
  ok("ff -f lavfi -i testsrc2=s=64x48:r=10:d=5 -f lavfi -i sine=880:d=5 -pix_fmt yuv420p -c:v ffv1 -c:a flac "
     "-frame_size 4608 long.mkv\n"
     "rdvenc talk.mkv long.mkv --keyint 1; head -c $(($(stat -c %s talk.rdv) / 2)) talk.rdv >half.rdv\n"
     "cat half.rdv long.rdv talk.rdv >all.rdv");
  salvage("rdvdec --salvage half.rdv -o alone.rdv");
  EXPECT_THAT(salvage("cat all.rdv | rdvdec --salvage - -o a.rdv"), HasSubstr("a-2.rdv has 50 frames"));
  EXPECT_EQ(read("a.rdv"), read("alone.rdv"));
  ok("rdvdec --verify --against long.mkv a-2.rdv; rdvdec --verify --against talk.mkv a-3.rdv");
  salvage("rdvdec --salvage all.rdv -o b.mkv");
  EXPECT_EQ(pictureHashes("b-2.mkv"), pictureHashes("long.mkv"));
  EXPECT_EQ(audioHashes("b-3.mkv"), audioHashes("talk.mkv"));
  EXPECT_THAT(salvage("rdvdec --salvage all.rdv -o - >/dev/null"), HasSubstr("is left out"));
}

TEST_F(Salvage, KeepsWhatTheFileSaidAboutItsSource) {
  const Origin origin{.damaged = true, .leftOut = {"stream 2"}};
  MemorySink sink;
  Writer writer(sink, {});
  writer.describe(CodecId::kRle, {.format = {1, 1, layoutNamed("gray")}});
  writer.writeFrame({}, {0, 1});
  writer.finish(origin);
  write("a.rdv", {sink.bytes().begin(), sink.bytes().end()});
  write("cut.rdv", read("a.rdv").substr(0, sink.bytes().size() - 5));
  ok("rdvdec --salvage a.rdv -o a.kept.rdv");
  salvage("rdvdec --salvage cut.rdv -o cut.kept.rdv");
  for (const char* name : {"a.kept.rdv", "cut.kept.rdv"}) {
    const std::string file = read(name);
    const std::vector<uint8_t> bytes(file.begin(), file.end());
    MemorySource source(bytes);
    EXPECT_EQ(Reader(source).survey().index.origin, origin) << name;
  }
}

}  // namespace
}  // namespace rdv::test
