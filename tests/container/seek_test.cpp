// Tests the index, seeking, and reading a stream that is still being written.

#include <gtest/gtest.h>

#include "recording.h"

namespace rdv::test {
namespace {

constexpr int kGroupItems = 8;  // each group of richRecording() has six frames and two track packets

std::vector<Item> fromGroup(const Recording& recording, ptrdiff_t group) {
  return {recording.items.begin() + kGroupItems * group, recording.items.end()};
}

TEST(FileSummary, GivesTotalsAndKeyFrames) {
  const File file = richRecording().write();
  const auto [index, damage, bytes] = summariseFile(file);
  EXPECT_FALSE(damage);
  EXPECT_EQ(bytes, file.size());
  EXPECT_EQ(index.frames, 18);
  EXPECT_EQ(index.repeats, 9);
  EXPECT_EQ(index.trackPackets, (std::vector<int64_t>{3, 3}));
  EXPECT_TRUE(index.origin == richRecording().origin);
  ASSERT_EQ(index.spans.size(), 2);
  EXPECT_EQ(index.spans[0].frames, 12);
  EXPECT_NEAR(index.duration(), 1.8, 1e-9);
  for (const auto& [target, key] : {std::pair{-1, 0}, {5, 0}, {6, 6}, {11, 6}, {12, 12}, {99, 12}}) {
    EXPECT_EQ(index.keyForFrame(target).frame, key);
    EXPECT_EQ(index.keyForSeconds(0.1 * target + 0.01).frame, key);
  }
}

TEST(FileSummary, RebuildsTheIndexOfAnUnfinishedFile) {
  File file = richRecording().write();
  Index expected = summariseFile(file).index;
  expected.origin = {};
  file.pop_back();
  const FileSummary summary = summariseFile(file);
  EXPECT_EQ(summary.damage->kind(), ErrorKind::kUnfinished);
  EXPECT_EQ(summary.bytes, file.size());
  EXPECT_TRUE(summary.index == expected);
}

TEST(FileSummary, ReadsAPipeToItsEnd) {
  const File file = richRecording().write();
  TricklingSource source(file);
  Reader reader(source);
  const FileSummary summary = reader.summarise();
  EXPECT_FALSE(summary.damage);
  EXPECT_TRUE(summary.index == summariseFile(file).index);
  EXPECT_EQ(errorKindThrownBy([&] { reader.seek(summary.index.keys[0]); }), ErrorKind::kFailed);
}

TEST(Seek, GivesWhatReadingFromTheStartGives) {
  const Recording recording = richRecording();
  const File file = recording.write();
  MemorySource source(file);
  Reader reader(source);
  const Index index = reader.summarise().index;
  EXPECT_TRUE(readRest(reader).recording.items == recording.items);
  for (const int group : {2, 0, 1}) {
    reader.seek(index.keys[1]);
    for (int i = 0; i < 3; ++i) reader.next();  // stops inside a chunk
    reader.seek(index.keys[group]);
    const Reading reading = readRest(reader);
    EXPECT_FALSE(reading.error);
    EXPECT_TRUE(reading.recording.items == fromGroup(recording, group));
  }
}

TEST(Seek, CanGiveEarlierSoundFirst) {
  const Recording recording = richRecording();
  const File file = recording.write();
  MemorySource source(file);
  Reader reader(source);
  const Index index = reader.summarise().index;
  reader.seek(index.keys[2], index.keys[1]);
  EXPECT_EQ(reader.codec(), CodecId::kRle);
  std::vector<Item> expected = fromGroup(recording, 2);
  expected.insert(expected.begin(), {recording.items[kGroupItems + 1], recording.items[kGroupItems + 5]});
  EXPECT_TRUE(readRest(reader).recording.items == expected);
}

TEST(Live, AGrowingFileIsReadAsItComes) {
  const Recording recording = richRecording();
  const File file = recording.write();
  TricklingSource source(file);
  source.available = summariseFile(file).index.keys[1].offset / 4 * 3;
  Reader reader(source);
  std::vector<Item> items;
  for (;; ++source.available) {
    const Reading reading = readRest(reader);
    items.insert(items.end(), reading.recording.items.begin(), reading.recording.items.end());
    if (source.available == file.size()) {
      EXPECT_FALSE(reading.error);
      break;
    }
    ASSERT_EQ(reading.kind(), ErrorKind::kUnfinished);
  }
  EXPECT_TRUE(items == recording.items);
}

TEST(Live, NoRecordWaitsForBytesAfterIt) {
  std::vector<File> pieces = split(richRecording().write());
  pieces.resize(9);  // the first group, which ends with the smallest kind of chunk
  TricklingSource source(join(pieces));
  Reader reader(source);
  for (int i = 0; i < kGroupItems; ++i) EXPECT_TRUE(reader.next());
  EXPECT_EQ(source.emptyReads, 0);
  EXPECT_FALSE(reader.ready());
}

TEST(Live, ALateReaderStartsAtTheNextKeyFrame) {
  const Recording recording = richRecording();
  const File file = recording.write();
  const Index index = summariseFile(file).index;
  for (uint64_t start = 0; start <= index.keys[2].offset; ++start) {
    TricklingSource source(File(file.data() + start, file.data() + file.size()));
    Reader reader(source, Tolerance::kSalvage);
    const Reading reading = readRest(reader);
    EXPECT_FALSE(reading.error) << start;
    const int group = start <= index.keys[0].offset ? 0 : start <= index.keys[1].offset ? 1 : 2;
    EXPECT_TRUE(reading.recording.items == fromGroup(recording, group)) << start;
  }
}

}  // namespace
}  // namespace rdv::test
