// Damages one small file in many ways, and runs the tools on all the copies as one batch.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "container/format/chunk.h"
#include "container/reader.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using testing::HasSubstr;

constexpr size_t kSmallFrame = 16;

class Damage : public Workspace, public testing::WithParamInterface<std::string> {
 protected:
  struct ByteRange {
    size_t begin = 0;
    size_t end = 0;
  };

  // A frame needs the bytes from its key frame's description to its own end.
  struct ExpectedFrame {
    size_t begin = 0;
    size_t end = 0;
    std::string pixels;
  };

  void SetUp() override {
    std::string raw;
    for (const char letter : std::string("abbcddeeefgg")) raw += std::string(kSmallFrame / 2, letter) + "01234567";
    write("good.raw", raw);
    ok("rdvenc good.raw --raw 4x4:gray@4 --keyint 1 -c " + GetParam());
    good_ = read("good.rdv");
    const std::vector<uint8_t> bytes(good_.begin(), good_.end());
    for (size_t at = kSignature.size(); at < bytes.size(); at = chunks_.back().end) {
      const container::ChunkHeader header = container::parseHeader(std::span(bytes).subspan(at)).value();
      chunks_.push_back({at, at + header.chunkBytes()});
    }
    MemorySource source(bytes);
    Reader reader(source);
    while (const std::optional<Record> record = reader.next()) {
      const auto& frame = std::get<StoredFrame>(*record);
      expectedFrames_.push_back(
          {frame.keyOffset, reader.position(), raw.substr(frame.number * kSmallFrame, kSmallFrame)});
    }
  }

  // Stores `bytes`, which is a copy of the good file that is damaged from byte `begin` to byte `end`.
  void add(const std::string& bytes, size_t begin, size_t end) {
    if (bytes == good_) return;
    write(fmt::format("h{:05}.rdv", damagedRanges_.size()), bytes);
    damagedRanges_.push_back({begin, end});
  }

  // Expects --verify to reject every copy. Salvaging must then give each frame that the damage did not touch, and no
  // frame with wrong pixels.
  void expectNoticedAndSalvaged() const {
    const Lines verdicts = linesOf(run("rdvdec --verify --json h*.rdv").out);
    ASSERT_EQ(verdicts.size(), damagedRanges_.size());
    EXPECT_THAT(verdicts, testing::Each(HasSubstr("\"error\":")));
    for (const std::string command :
         {"rdvdec -q --salvage h*.rdv --format raw -o out/", "cat h00007.rdv | rdvdec - --salvage -o piped.raw"}) {
      EXPECT_THAT(run(command).code, testing::AnyOf(1, 3)) << command;
    }
    for (size_t i = 0; i < damagedRanges_.size(); ++i) {
      const std::string kept = read(fmt::format("out/h{:05}.raw", i));
      EXPECT_TRUE(matches(kept, 0, damagedRanges_[i]))
          << "bytes " << damagedRanges_[i].begin << " to " << damagedRanges_[i].end << ": " << kept;
    }
  }

  std::string good_;
  std::vector<ByteRange> chunks_;

 private:
  // Returns whether `kept` holds the frames from `frame` on, in order, except for any that the damage touches.
  [[nodiscard]] bool matches(std::string_view kept, size_t frame, ByteRange damage) const {
    if (frame == expectedFrames_.size()) return kept.empty();
    const ExpectedFrame& expected = expectedFrames_[frame];
    if (kept.starts_with(expected.pixels) && matches(kept.substr(kSmallFrame), frame + 1, damage)) return true;
    return expected.begin < damage.end && damage.begin < expected.end && matches(kept, frame + 1, damage);
  }

  std::vector<ExpectedFrame> expectedFrames_;
  std::vector<ByteRange> damagedRanges_;
};

TEST_P(Damage, ACutAtAnyByte) {
  for (size_t at = 0; at < good_.size(); ++at) add(good_.substr(0, at), at, good_.size());
  expectNoticedAndSalvaged();
}

TEST_P(Damage, AnyByteFlipped) {
  for (size_t at = 0; at < good_.size(); ++at) {
    std::string bytes = good_;
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << at % 8);
    add(bytes, at, at + 1);
  }
  expectNoticedAndSalvaged();
}

TEST_P(Damage, AnyTailZeroed) {
  for (size_t at = 0; at < good_.size(); ++at)
    add(good_.substr(0, at) + std::string(good_.size() - at, 0), at, good_.size());
  expectNoticedAndSalvaged();
}

TEST_P(Damage, AnyHeadRemoved) {
  for (size_t at = 1; at < good_.size(); ++at) add(good_.substr(at), 0, at);
  expectNoticedAndSalvaged();
}

TEST_P(Damage, AnyChunkDroppedOrSwappedWithAnother) {
  const auto bytesOf = [&](ByteRange range) { return good_.substr(range.begin, range.end - range.begin); };
  for (size_t i = 0; i < chunks_.size(); ++i) {
    const ByteRange a = chunks_[i];
    add(good_.substr(0, a.begin) + good_.substr(a.end), a.begin, a.end);
    for (const ByteRange b : std::span(chunks_).subspan(i + 1)) {
      add(good_.substr(0, a.begin) + bytesOf(b) + bytesOf({a.end, b.begin}) + bytesOf(a) + good_.substr(b.end), a.begin,
          b.end);
    }
  }
  expectNoticedAndSalvaged();
}

INSTANTIATE_TEST_SUITE_P(Codecs, Damage, testing::Values("screen", "rle"),
                         [](const auto& codec) { return codec.param; });

}  // namespace
}  // namespace rdv::test
