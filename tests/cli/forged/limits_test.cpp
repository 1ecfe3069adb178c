// Small .rdv files with valid checksums that ask for too much. limits.bats does the same with other sources.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include "codec/registry.h"
#include "container/format/chunk.h"
#include "container/writer.h"
#include "media/pixel/pixel_formats.h"
#include "tests/support/memory_sink.h"
#include "tests/support/workspace.h"

namespace rdv::test {
namespace {

using container::ChunkType;
using container::FieldWriter;

class Limits : public Workspace {
 protected:
  static std::string recording(CodecId codec, int side, const std::string& pixelFormat) {
    MemorySink sink;
    Writer writer(sink, {});
    writer.describe(codec, {.format = {side, side, layoutOfPixelFormat(pixelFormat)}});
    const std::vector<uint8_t> data(8);
    writer.writeFrame({FrameKind::kKey, 0, data}, {0, 40});
    writer.finish();
    return {sink.bytes().begin(), sink.bytes().end()};
  }

  // Returns a small recording in which `make` has written the body of the chunk of this type.
  static std::string withBody(ChunkType type, const std::function<void(FieldWriter& body, size_t offset)>& make) {
    const std::string text = recording(CodecId::kRle, 8, "gray");
    const std::vector<uint8_t> good(text.begin(), text.end());
    FieldWriter file;
    file.raw(kSignature);
    for (container::Bytes rest = std::span(good).subspan(kSignature.size()); !rest.empty();) {
      const container::ChunkHeader header = container::parseHeader(rest).value();
      FieldWriter body;
      header.type == type ? make(body, file.bytes().size())
                          : body.raw(rest.subspan(header.headerBytes, header.bodyBytes));
      appendChunk(file, header.type, body.bytes(), {}, 0);
      rest = rest.subspan(header.chunkBytes());
    }
    return {file.bytes().begin(), file.bytes().end()};
  }

  void expectRefusedAtOnce(const std::string& bytes, const std::string& words) const {
    write("a.rdv", bytes);
    for (const std::string command : {"rdvdec a.rdv", "cat a.rdv | rdvdec --verify -", "rdvenc a.rdv -fo b.rdv"}) {
      const Outcome outcome = run("ulimit -t 5; " + command);
      EXPECT_THAT(outcome.code, testing::AnyOf(1, 3)) << command;
      EXPECT_THAT(outcome.err, testing::ContainsRegex(words)) << command;
    }
#ifndef RDV_SANITIZED
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    EXPECT_LT(usage.ru_maxrss * 1024, 150'000'000);
#endif
  }
};

TEST_F(Limits, APictureBeyondTheLargest) {
  const auto sync = [](FieldWriter& body, size_t) {
    for (const uint64_t field : {1, 0, 0, 0, 0, 0, 0, 0, 1, 1 << 30, 1 << 30}) body.varint(field);
    body.text("gray");
    body.raw(std::vector<uint8_t>{1, 0, 0x47, 2, 2, 0, 2, 0, 2, 2, 2, 2, 0, 0, 0, 0, 0});
  };
  expectRefusedAtOnce(withBody(ChunkType::kSync, sync), "16384");
}

TEST_F(Limits, TheLargestPictureWithEachCodec) {
  for (const CodecEntry& codec : codecs()) {
    SCOPED_TRACE(codec.name);
    expectRefusedAtOnce(recording(codec.id, kMaxSide, "gbrapf32le"), "--max-memory|too large");
    expectRefusedAtOnce(recording(codec.id, 8000, "bgra"), "frame 0");
  }
}

TEST_F(Limits, AChunkLongerThanItsFrameCanNeed) {
  const std::string file =
      withBody(ChunkType::kKey, [](FieldWriter& body, size_t) { body.raw(std::vector<uint8_t>(5 << 20)); });
  expectRefusedAtOnce(file.substr(0, 200), "chunk");
}

TEST_F(Limits, AnIndexOrAListOfTagsWithoutEnd) {
  const auto closing = [](FieldWriter& body, size_t offset) {
    body.varint(offset);
    body.raw(std::vector<uint8_t>(8));
    body.varint(uint64_t{1} << 50);
    body.raw(std::vector<uint8_t>{static_cast<uint8_t>(body.bytes().size() + 4), 0, 0, 0});
  };
  write("a.rdv", withBody(ChunkType::kClosing, closing));
  EXPECT_EQ(run("ulimit -t 5; rdvdec --info a.rdv").code, 3);
  const auto head = [](FieldWriter& body, size_t) {
    for (const uint64_t field : {uint64_t{1}, uint64_t{1} << 40}) body.varint(field);
  };
  expectRefusedAtOnce(withBody(ChunkType::kHead, head), "a list is too long");
}

}  // namespace
}  // namespace rdv::test
