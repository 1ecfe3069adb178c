// Tests what a salvaging reader recovers from damaged sync and repeats chunks, from duplicated groups, and from files
// that hold several recordings.

#include <gtest/gtest.h>

#include <algorithm>

#include "container/writer.h"
#include "recording.h"
#include "tests/support/memory_sink.h"

namespace rdv::test {
namespace {

using container::ChunkType;

class Repair : public testing::Test {
 protected:
  // Returns the index in `pieces` of the chunk of this type that has `earlier` such chunks before it.
  static size_t findChunk(const std::vector<File>& pieces, ChunkType type, int earlier = 0) {
    return std::ranges::find_if(pieces,
                                [&](const File& piece) { return ChunkType{piece[0]} == type && earlier-- == 0; }) -
           pieces.begin();
  }

  static std::vector<TrackPacket> trackPackets(const Recording& recording) {
    std::vector<TrackPacket> packets;
    for (const Item& item : recording.items) {
      if (const auto* packet = std::get_if<TrackPacket>(&item)) packets.push_back(*packet);
    }
    return packets;
  }

  // Returns a recording at a steady frame rate. Each group is a key frame, sound, 300 repeats, sound and a delta.
  [[nodiscard]] Recording steady(int groups) const {
    Recording recording{.metadata = {.tracks = {rich_.metadata.tracks[0]}}};
    recording.metadata.tracks[0].timeBase = smallVideo().timeBase;
    for (int64_t time = 400; groups > 0; --groups) {
      for (int frame = 0; frame < 302; ++frame, time += 40) {
        if (frame == 301) recording.items.emplace_back(TrackPacket{0, time, time, 40, true, false, {4, 5}});
        recording.add(frame == 0     ? FrameKind::kKey
                      : frame == 301 ? FrameKind::kDelta
                                     : FrameKind::kRepeat,
                      {time, 40}, 70);
        if (frame == 0) recording.items.emplace_back(TrackPacket{0, time, time, 40, true, false, {1, 2, 3}});
      }
    }
    return recording;
  }

  static void expectFullRecovery(const Recording& recording, const std::vector<File>& pieces) {
    const Reading reading = readFile(join(pieces), Tolerance::kSalvage);
    EXPECT_TRUE(reading.recording.items == recording.items);
    EXPECT_EQ(reading.recording.metadata.tracks, recording.metadata.tracks);
    EXPECT_FALSE(reading.losses.empty());
  }

  const Recording rich_ = richRecording();
};

TEST_F(Repair, OneWrongByteInASyncOrRepeatsChunkCostsNothingEvenWithoutAnIndex) {
  std::vector<File> pieces = split(rich_.write());
  pieces.pop_back();
  for (const size_t place : {findChunk(pieces, ChunkType::kSync), findChunk(pieces, ChunkType::kSync, 2),
                             findChunk(pieces, ChunkType::kRepeats)}) {
    for (uint8_t& byte : pieces[place]) {
      byte ^= 0x5a;
      expectFullRecovery(rich_, pieces);
      EXPECT_TRUE(readFile(join(pieces), Tolerance::kSalvage).losses.at(0).nothingLost);
      byte ^= 0x5a;
    }
  }
}

TEST_F(Repair, ASyncChunkThatIsWipedOrMissingIsRebuiltFromTheIndex) {
  for (int group = 0; group < 3; ++group) {
    SCOPED_TRACE(group);
    std::vector<File> pieces = split(rich_.write());
    File& sync = pieces[findChunk(pieces, ChunkType::kSync, group)];
    std::ranges::fill(sync, 0);
    expectFullRecovery(rich_, pieces);
    sync.clear();
    expectFullRecovery(rich_, pieces);
  }
}

TEST_F(Repair, AnUnfinishedFileRebuildsASyncChunkFromAnother) {
  const Recording recording = steady(3);
  for (int group = 0; group < 3; ++group) {
    SCOPED_TRACE(group);
    std::vector<File> pieces = split(recording.write());
    pieces.pop_back();
    std::ranges::fill(pieces[findChunk(pieces, ChunkType::kSync, group)], 0);
    expectFullRecovery(recording, pieces);
  }
}

TEST_F(Repair, TheOnlySyncChunkKeepsItsTracksIfItsEndIsIntact) {
  const Recording recording = steady(1);
  std::vector<File> pieces = split(recording.write());
  std::fill_n(pieces[findChunk(pieces, ChunkType::kSync)].begin(), 30, 0);
  expectFullRecovery(recording, pieces);
}

TEST_F(Repair, ARebuiltSyncChunkThatStartsAPartGivesTheSoundItsOwnTimes) {
  const Recording recording = steady(2);
  MemorySink sink;
  Writer writer(sink, recording.metadata);
  writer.describe(recording.frames()[0].codec, smallVideo());
  for (const Item& item : recording.items) {
    if (const auto* frame = std::get_if<Frame>(&item)) {
      if (frame->kind == FrameKind::kKey) writer.startPart(std::nullopt);
      writer.writeFrame({frame->kind, frame->digest, frame->data}, frame->time);
    } else {
      writer.writeTrackPacket(std::get<TrackPacket>(item));
    }
  }
  writer.finish();
  std::vector<File> pieces = split(sink.bytes());
  std::ranges::fill(pieces[findChunk(pieces, ChunkType::kSync, 1)], 0);
  expectFullRecovery(recording, pieces);
}

TEST_F(Repair, SoundOutlivesTheFirstSyncAndKeyChunks) {
  std::vector<File> pieces = split(rich_.write());
  const size_t sync = findChunk(pieces, ChunkType::kSync);
  for (const size_t place : {sync, sync + 1}) std::ranges::fill(pieces[place], 0);
  const Reading reading = readFile(join(pieces), Tolerance::kSalvage);
  EXPECT_EQ(trackPackets(reading.recording), trackPackets(rich_));
  EXPECT_EQ(reading.recording.frames().size(), 12);
}

TEST_F(Repair, AWipedRepeatsChunkAtASteadyRateCostsNothing) {
  const Recording recording = steady(1);
  std::vector<File> pieces = split(recording.write());
  std::ranges::fill(pieces[findChunk(pieces, ChunkType::kRepeats)], 0);
  expectFullRecovery(recording, pieces);
}

TEST_F(Repair, AGroupThatOccursTwiceIsGivenOnce) {
  std::vector<File> pieces = split(rich_.write());
  const auto end = static_cast<ptrdiff_t>(findChunk(pieces, ChunkType::kSync, 2));
  const std::vector<File> group(pieces.begin() + static_cast<ptrdiff_t>(findChunk(pieces, ChunkType::kSync, 1)),
                                pieces.begin() + end);
  pieces.insert(pieces.begin() + end, group.begin(), group.end());
  expectFullRecovery(rich_, pieces);
}

TEST_F(Repair, NothingOfTheNextRecordingPassesAsPartOfAnUnfinishedOne) {
  const File first = steady(1).write();
  Recording other = steady(3);
  std::get<Frame>(other.items[0]).time.pts = 7;
  const std::vector<File> second = split(other.write());
  // The next one may also have lost its signature, or its head as well.
  for (const ptrdiff_t lostPieces : {0, 1, 2}) {
    for (size_t size = first.size() - 120; size <= first.size(); ++size) {
      // The next byte may happen to be the one that was cut off.
      if (size < first.size() && first[size] == second[lostPieces][0]) continue;
      const File cut(first.begin(), first.begin() + static_cast<ptrdiff_t>(size));
      const File both = join({cut, join({second.begin() + lostPieces, second.end()})});
      MemorySource source(both);
      Reader reader(source, Tolerance::kSalvage);
      EXPECT_TRUE(readRest(reader).recording.items == readFile(cut, Tolerance::kSalvage).recording.items) << size;
      EXPECT_EQ(reader.nextRecording(), size);
    }
  }
}

}  // namespace
}  // namespace rdv::test
