// Runs the tools on files that no tool writes: their checksums hold, but their contents are wrong or from the future.

#include <functional>

#include "container/reader.h"
#include "container/writer.h"
#include "tests/support/memory_sink.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ForgedFile : public Workspace {
 protected:
  struct Changes {
    std::function<void(VideoDescription&)> video = [](VideoDescription&) {};
    std::function<void(StoredFrame&)> frame = [](StoredFrame&) {};
    std::vector<UnknownChunk> chunksAtStart;
    std::vector<UnknownChunk> chunksAtEnd;
  };

  ForgedFile() { makeClip(); }

  // Writes a copy of "clip.rdv" with these changes.
  void forge(const std::string& name, const Changes& changes) const {
    const std::string text = read("clip.rdv");
    const std::vector<uint8_t> bytes(text.begin(), text.end());
    MemorySource source(bytes);
    Reader reader(source);
    auto metadata = reader.metadata();
    metadata.unknownChunks = changes.chunksAtStart;
    MemorySink sink;
    Writer writer(sink, metadata);
    VideoDescription video = reader.video();
    changes.video(video);
    writer.describe(reader.codec(), video);
    while (std::optional<Record> record = reader.next()) {
      auto& frame = std::get<StoredFrame>(*record);
      changes.frame(frame);
      writer.writeFrame(frame.packet, frame.time, frame.extras);
    }
    writer.finish({.unknownChunks = changes.chunksAtEnd});
    write(name, {sink.bytes().begin(), sink.bytes().end()});
  }

  static void spoilDigestOfFrame12(StoredFrame& frame) {
    if (frame.number == 12) ++frame.packet.digest;
  }

  [[nodiscard]] int occurrences(const std::string& text, const std::string& name) const {
    const std::string bytes = read(name);
    int count = 0;
    for (size_t at = bytes.find(text); at != std::string::npos; at = bytes.find(text, at + 1)) ++count;
    return count;
  }
};

TEST_F(ForgedFile, SeekingDoesNotDecodeEarlierKeyFrames) {
  forge("bad.rdv", {.frame = spoilDigestOfFrame12});
  EXPECT_EQ(ok("rdvdec bad.rdv --frames 2,22 --format raw -o -"), frames(2, 3) + frames(22, 23));
}

TEST_F(ForgedFile, TheFirstBadFrameIsNamedAndTheRestIsSalvaged) {
  forge("bad.rdv", {.frame = spoilDigestOfFrame12});
  fails("rdvdec --verify bad.rdv", 3, "bad.rdv: frame 12: ");
  fails("rdvdec bad.rdv", 3, "--salvage");
  EXPECT_THAT(files(), ElementsAre("bad.rdv", "clip.raw", "clip.rdv"));
  const Outcome outcome = run("rdvdec bad.rdv --salvage --verify -o kept.raw");
  EXPECT_EQ(outcome.code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("lost frames 12 to 19"));
  EXPECT_EQ(read("kept.raw"), frames(0, 12) + frames(20, 30));
}

TEST_F(ForgedFile, ARateOrAspectThatIsNotPositiveIsUnknown) {
  for (const Rational ratio : {Rational{30, 0}, Rational{30, -1}, Rational{-30, 1}}) {
    forge("odd.rdv", {.video = [ratio](VideoDescription& video) { video.frameRate = video.pixelAspect = ratio; }});
    EXPECT_THAT(ok("rdvdec --info odd.rdv"), HasSubstr("64x48 bgr0, 30 frames\n"));
    for (const std::string extension : {"mkv", "raw", "mp4"}) ok("rdvdec odd.rdv -fo odd." + extension);
    EXPECT_EQ(read("odd.raw"), frames(0, 30));
  }
}

TEST_F(ForgedFile, ChunksOfALaterVersionAreCarriedAlong) {
  const auto chunk = [](std::string_view text) { return UnknownChunk{200, {text.begin(), text.end()}}; };
  const auto addChunk = [&](StoredFrame& frame) {
    if (frame.number == 7) frame.extras.unknownChunks = {chunk("in the middle")};
  };
  forge("a.rdv", {.frame = addChunk, .chunksAtStart = {chunk("at the start")}, .chunksAtEnd = {chunk("at the end")}});
  ok("rdvenc --join a.rdv a.rdv -o joined.rdv");
  ok("rdvenc a.rdv --verify -o recoded.rdv");
  ok("rdvdec --salvage a.rdv -o saved.rdv");
  for (const std::string text : {"at the start", "in the middle", "at the end"}) {
    EXPECT_EQ(occurrences(text, "joined.rdv"), 2) << text;
    EXPECT_EQ(occurrences(text, "recoded.rdv"), 1) << text;
    EXPECT_EQ(occurrences(text, "saved.rdv"), 1) << text;
  }
}

}  // namespace
}  // namespace rdv::test
