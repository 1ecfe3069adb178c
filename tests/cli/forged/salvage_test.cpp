// What --salvage recovers when one chosen chunk is damaged or cut off. salvage.bats has the other tests of it.

#include <fmt/core.h>

#include "container/format/chunk.h"
#include "container/reader.h"
#include "container/writer.h"
#include "tests/support/layouts.h"
#include "tests/support/memory_sink.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using container::ChunkType;
using testing::AllOf;
using testing::HasSubstr;

class Salvage : public Workspace {
 protected:
  // Flips a bit in the middle of the first chunk of this type.
  void flipBitInChunk(const std::string& name, ChunkType type) const {
    std::string file = read(name);
    const std::vector<uint8_t> bytes(file.begin(), file.end());
    size_t at = kSignature.size();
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
};

TEST_F(Salvage, ADamagedSyncChunkCostsNothing) {
  makeTalk();
  ok("rdvenc talk.mkv");
  flipBitInChunk("talk.rdv", ChunkType::kSync);
  for (const char* command : {"rdvdec --verify talk.rdv", "rdvdec --info talk.rdv", "rdvenc talk.rdv -o b.rdv"}) {
    fails(command, 3, "--salvage");
  }
  EXPECT_THAT(salvage("rdvdec --salvage talk.rdv -o kept.rdv"), HasSubstr("lost nothing"));
  ok("rdvdec --verify --against talk.mkv kept.rdv");
}

TEST_F(Salvage, SoundIsKeptWhereNoPictureIsLeft) {
  makeTalk();
  ok("rdvenc talk.mkv");
  flipBitInChunk("talk.rdv", ChunkType::kKey);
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
    EXPECT_EQ(Reader(source).summarise().index.origin, origin) << name;
  }
}

}  // namespace
}  // namespace rdv::test
