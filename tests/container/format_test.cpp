// Tests the bytes of the format: the golden file, versions, optional chunks, and chunks that are malformed on purpose.

#include <gmock/gmock.h>

#include <fstream>
#include <iterator>

#include "container/format/bodies.h"
#include "container/format/closing.h"
#include "recording.h"

namespace rdv::test {
namespace {

using container::Bytes;
using container::ChunkType;
using testing::HasSubstr;

Bytes chunkBody(const File& chunk) {
  const container::ChunkHeader header = container::parseHeader(chunk).value();
  return Bytes(chunk).subspan(header.headerBytes, header.bodyBytes);
}

// Reads a file made of the rich recording up to its first key chunk, followed by `chunk`.
Reading readWith(const File& chunk, Tolerance tolerance = Tolerance::kStrict) {
  std::vector<File> pieces = split(richRecording().write());
  pieces.resize(4);
  pieces.push_back(chunk);
  return readFile(join(pieces), tolerance);
}

// Existing files must stay readable, so the golden file must never change.
TEST(Format, IsFrozen) {
  std::ifstream stream("testdata/container-v1.rdv", std::ios::binary);
  const File golden(std::istreambuf_iterator<char>(stream), {});
  EXPECT_EQ(richRecording().write(), golden);
  EXPECT_TRUE(readFile(golden).recording.items == richRecording().items);
}

TEST(Format, OtherFilesAreNotCalledDamaged) {
  for (const File& file :
       {File{}, File{'x'}, File(5000, 0), File(5000, 'a'), File{0x89, 'P', 'N', 'G', 13, 10, 26, 10}}) {
    for (const Tolerance tolerance : {Tolerance::kStrict, Tolerance::kSalvage, Tolerance::kFollow}) {
      const Reading reading = readFile(file, tolerance);
      ASSERT_EQ(reading.kind(), ErrorKind::kFailed);
      EXPECT_THAT(reading.error->cause(), HasSubstr("not an .rdv file"));
    }
  }
}

TEST(Format, ANewerVersionIsNamed) {
  const File body{9, 1, 2, 3};
  const File signature = split(richRecording().write())[0];
  for (const Reading& reading :
       {readFile(join({signature, makeChunk(ChunkType::kHead, body)})), readWith(makeChunk(ChunkType::kSync, body)),
        readWith(makeChunk(ChunkType{0x40}, body)), readWith(makeChunk(ChunkType{0x40}, body), Tolerance::kSalvage)}) {
    ASSERT_EQ(reading.kind(), ErrorKind::kFailed);
    EXPECT_THAT(reading.error->cause(), HasSubstr("format version 9"));
  }
}

TEST(Format, AnOptionalChunkIsSkipped) {
  const Recording recording = richRecording();
  std::vector<File> pieces = split(recording.write());
  container::Closing closing = container::parseClosing(chunkBody(pieces.back()));
  pieces.pop_back();
  pieces.insert(pieces.end() - 1, makeChunk(ChunkType{0x90}, File(40, 7)));
  closing.offset = join(pieces).size();
  closing.runningChecksum = 0;
  for (size_t i = 1; i < pieces.size(); ++i) {
    const auto checksum = static_cast<uint32_t>(container::loadLittleEndian(Bytes(pieces[i]).last(4)));
    closing.runningChecksum = container::updateRunningChecksum(closing.runningChecksum, checksum);
  }
  container::FieldWriter body;
  putClosing(body, closing);
  pieces.push_back(makeChunk(ChunkType::kClosing, body.bytes()));
  const Reading reading = readFile(join(pieces));
  EXPECT_FALSE(reading.error);
  EXPECT_TRUE(reading.recording.items == recording.items);
}

TEST(Format, AnIndexThatContradictsTheFramesIsDamage) {
  std::vector<File> pieces = split(richRecording().write());
  container::Closing closing = container::parseClosing(chunkBody(pieces.back()));
  ++closing.index.keys[1].pts;
  container::FieldWriter body;
  putClosing(body, closing);
  pieces.back() = makeChunk(ChunkType::kClosing, body.bytes());
  EXPECT_THAT(readFile(join(pieces)).error->cause(), HasSubstr("the index does not match"));
}

TEST(Format, AnOverlongChunkIsRefusedByItsHeader) {
  File chunk = makeChunk(ChunkType::kDelta, File(maxBodyBytes(ChunkType::kDelta, smallVideo().format.bytes()) + 1));
  chunk.resize(20);
  EXPECT_THAT(readWith(chunk).error->cause(), HasSubstr("larger than the format allows"));
}

TEST(Format, APacketOfNoTrackIsDamage) {
  EXPECT_THAT(readWith(makeChunk(ChunkType::kTrack, File{2, 0, 0})).error->cause(), HasSubstr("no track"));
}

TEST(Format, AVarintHasOneValidForm) {
  const auto varintError = [](const File& bytes) {
    return errorKindThrownBy([&] { container::FieldReader(bytes).varint(); });
  };
  EXPECT_EQ(container::FieldReader(File{0xac, 0x02}).varint(), 300);
  EXPECT_EQ(varintError({0x80, 0x00}), ErrorKind::kDamaged);
  EXPECT_EQ(varintError({0x80}), ErrorKind::kDamaged);
  EXPECT_EQ(varintError(join({File(9, 0xff), {1}})), std::nullopt);
  EXPECT_EQ(varintError(join({File(9, 0xff), {2}})), ErrorKind::kDamaged);
}

}  // namespace
}  // namespace rdv::test
