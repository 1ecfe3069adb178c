// Harms one small file in every way, and runs the tools on all the copies as one batch.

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
  struct Piece {
    size_t begin = 0;
    size_t end = 0;
  };

  // A frame needs the bytes from its key frame's description to its own end.
  struct Need {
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
      needs_.push_back({frame.keyOffset, reader.position(), raw.substr(frame.number * kSmallFrame, kSmallFrame)});
    }
  }

  // `bytes` is the good file with harm from `begin` to `end`.
  void add(const std::string& bytes, size_t begin, size_t end) {
    if (bytes == good_) return;
    write(fmt::format("h{:05}.rdv", harms_.size()), bytes);
    harms_.push_back({begin, end});
  }

  // Each verdict is harm, and salvaging gives every frame that it spares, with none but true ones between.
  void expectNoticedAndSalvaged() const {
    const Lines verdicts = linesOf(run("rdvdec --verify --json h*.rdv").out);
    ASSERT_EQ(verdicts.size(), harms_.size());
    EXPECT_THAT(verdicts, testing::Each(HasSubstr("\"error\":")));
    for (const std::string command :
         {"rdvdec -q --salvage h*.rdv --format raw -o out/", "cat h00007.rdv | rdvdec - --salvage -o piped.raw"}) {
      EXPECT_THAT(run(command).code, testing::AnyOf(1, 3)) << command;
    }
    for (size_t i = 0; i < harms_.size(); ++i) {
      const std::string kept = read(fmt::format("out/h{:05}.raw", i));
      EXPECT_TRUE(matches(kept, 0, harms_[i]))
          << "bytes " << harms_[i].begin << " to " << harms_[i].end << ": " << kept;
    }
  }

  std::string good_;
  std::vector<Piece> chunks_;

 private:
  [[nodiscard]] bool matches(std::string_view kept, size_t frame, Piece harm) const {
    if (frame == needs_.size()) return kept.empty();
    const Need& need = needs_[frame];
    if (kept.starts_with(need.pixels) && matches(kept.substr(kSmallFrame), frame + 1, harm)) return true;
    return need.begin < harm.end && harm.begin < need.end && matches(kept, frame + 1, harm);
  }

  std::vector<Need> needs_;
  std::vector<Piece> harms_;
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
  const auto bytesOf = [&](Piece piece) { return good_.substr(piece.begin, piece.end - piece.begin); };
  for (size_t i = 0; i < chunks_.size(); ++i) {
    const Piece a = chunks_[i];
    add(good_.substr(0, a.begin) + good_.substr(a.end), a.begin, a.end);
    for (const Piece b : std::span(chunks_).subspan(i + 1)) {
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
