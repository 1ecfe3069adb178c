// Tests attachments, side data, omissions, marks and unknown chunks.

#include <gmock/gmock.h>

#include "container/format/extras.h"
#include "container/writer.h"
#include "recording.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {
namespace {

using testing::ElementsAre;

constexpr std::array<uint8_t, 20> kPicture{1, 2, 3};

FrameExtras captionExtras(uint8_t caption) {
  if (caption == 0) return {};
  return {std::make_shared<SideData>(SideData{{"captions", {caption}}})};
}

// Writes a file with a frame for each caption, where 0 means no side data. Every third frame is a key frame, and the
// others are repeats.
File writeCaptionedFile(const Metadata& metadata, const std::vector<uint8_t>& captions, const Origin& origin = {}) {
  MemorySink sink;
  Writer writer(sink, metadata);
  writer.describe(CodecId::kRle, smallVideo());
  for (int64_t i = 0; i < std::ssize(captions); ++i) {
    const Packet packet = i % 3 == 0 ? Packet{FrameKind::kKey, 7, kPicture} : Packet{FrameKind::kRepeat, 7, {}};
    writer.writeFrame(packet, {i, 1}, captionExtras(captions[i]));
  }
  writer.finish(origin);
  return sink.bytes();
}

std::vector<uint8_t> readCaptions(Reader& reader) {
  std::vector<uint8_t> captions;
  while (const std::optional<Record> record = reader.next()) {
    const std::shared_ptr<const SideData>& sideData = std::get<StoredFrame>(*record).extras.sideData;
    captions.push_back(sideData ? sideData->at(0).second.at(0) : 0);
  }
  return captions;
}

uint8_t headVersion(const File& file) {
  const File head = split(file).at(1);
  return head.at(container::parseHeader(head).value().headerBytes);
}

TEST(Extras, EachFrameHasItsSideDataInOrderAndAfterASeek) {
  const std::vector<uint8_t> captions{5, 5, 6, 6, 0, 0, 0, 7, 7, 8, 9, 9, 0, 0};
  const File file = writeCaptionedFile({}, captions);
  TricklingSource pipe(file);
  Reader piped(pipe);
  EXPECT_EQ(readCaptions(piped), captions);
  MemorySource source(file);
  Reader reader(source);
  for (const KeyPoint& key : reader.summarise().index.keys) {
    reader.seek(key);
    EXPECT_EQ(readCaptions(reader), std::vector(captions.begin() + key.frame, captions.end())) << key.frame;
  }
}

TEST(Extras, OnlyTracksOtherThanAudioAndSubtitlesRaiseTheVersion) {
  Metadata metadata{.tracks = {{.kind = TrackKind::kAudio}, {.kind = TrackKind::kSubtitle}},
                    .videoParameters = {{"disposition", ""}},
                    .videoSideData = {{"icc_profile", {1, 2}}},
                    .unknownChunks = {{200, {3}}}};
  const File old = writeCaptionedFile(metadata, {1}, {.leftOut = {"audio"}});
  EXPECT_EQ(headVersion(old), 1);
  EXPECT_EQ(readFile(old).recording.metadata, metadata);
  for (const TrackKind kind : {TrackKind::kVideo, TrackKind::kData, TrackKind::kAttachment, TrackKind{77}}) {
    metadata.tracks[0] = {.kind = kind, .setup = {4, 5}};
    EXPECT_EQ(headVersion(writeCaptionedFile(metadata, {0})), 2);
    EXPECT_EQ(readFile(writeCaptionedFile(metadata, {0})).recording.metadata, metadata);
  }
}

TEST(Extras, ALargeAttachmentIsStoredOnce) {
  File font(size_t{17} << 20, 3);
  font.back() = 4;
  const Metadata metadata{.tracks = {{.kind = TrackKind::kAttachment, .setup = font}}};
  const File file = writeCaptionedFile(metadata, std::vector<uint8_t>(9));
  EXPECT_LT(file.size(), font.size() + 1000);
  EXPECT_TRUE(readFile(file).recording.metadata == metadata);
}

TEST(Extras, OmissionsAreFoundFromTheEndAndByReading) {
  const Origin origin{.leftOut = {"audio", "a late stream"}, .unknownChunks = {{128, {1}}}};
  const File file = writeCaptionedFile({}, {0, 0}, origin);
  EXPECT_THAT(summariseFile(file).index.origin.leftOut, ElementsAre("audio", "a late stream"));
  MemorySource source(file);
  Reader reader(source);
  readCaptions(reader);
  EXPECT_EQ(reader.origin(), origin);
}

File writeMarkedFile(const Origin& origin) {
  MemorySink sink;
  Writer writer(sink, {});
  writer.describe(CodecId::kRle, smallVideo());
  writer.writeFrame({FrameKind::kKey, 7, kPicture}, {0, 1});
  writer.writeFrame({FrameKind::kRepeat, 7, {}}, {1, 1}, extrasWithMarks({"a", "b"}));
  writer.writeFrame({FrameKind::kRepeat, 7, {}}, {2, 1}, extrasWithMarks({"a", "b"}));
  writer.writeFrame({FrameKind::kRepeat, 7, {}}, {3, 1});
  writer.finish(origin);
  return sink.bytes();
}

TEST(Extras, MarksAreFoundFromTheEndAndByScanning) {
  const Nanoseconds tick = toNanoseconds(1, smallVideo().timeBase);
  const Nanoseconds twoTicks = toNanoseconds(2, smallVideo().timeBase);
  const std::vector<Mark> marks{{1, tick, "a"}, {1, tick, "b"}, {2, twoTicks, "a"}, {2, twoTicks, "b"}};
  for (const Origin& origin : {Origin(), Origin{.leftOut = {"audio"}}}) {
    File file = writeMarkedFile(origin);
    MemorySource source(file);
    EXPECT_EQ(Reader(source).storedIndex().value().marks, marks);
    file.pop_back();
    EXPECT_EQ(summariseFile(file).index.marks, marks);
  }
}

TEST(Extras, AMarkListCountsOnlyWhereItWasWritten) {
  container::FieldWriter list;
  container::putMarkList(list, 100, {{1, 2, "a"}});
  EXPECT_EQ(container::parseMarkList(list.bytes(), 100).size(), 1);
  EXPECT_EQ(container::parseMarkList(list.bytes(), 101).size(), 0);
}

}  // namespace
}  // namespace rdv::test
