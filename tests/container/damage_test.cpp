// Tests that a strict reader detects every kind of damage, and that a salvaging reader returns only correct frames and
// reports exactly the others as lost.

#include <gtest/gtest.h>

#include <algorithm>

#include "recording.h"

namespace rdv::test {
namespace {

// These locate chunks in split(richRecording().write()). The signature and the head come first, and then each group has
// a sync, key, track, delta, delta, track and repeats chunk.
constexpr int kFirstSync = 2;
constexpr int kGroupChunks = 7;

class Damage : public testing::Test {
 protected:
  // Expects a strict reader to fail with this kind of error, after returning only correct frames from the start.
  void expectStrict(const File& damaged, ErrorKind kind) const {
    const Reading reading = readFile(damaged);
    EXPECT_EQ(reading.kind(), kind);
    const std::vector<Frame> got = reading.recording.frames();
    ASSERT_LE(got.size(), frames_.size());
    EXPECT_TRUE(std::equal(got.begin(), got.end(), frames_.begin()));
  }

  // Expects a salvaging reader to return only correct frames, and to list exactly the others as lost. Returns the
  // number of frames that it recovered.
  [[nodiscard]] size_t salvage(const File& damaged) const {
    const Reading reading = readFile(damaged, Tolerance::kSalvage);
    if (reading.error) return 0;
    EXPECT_FALSE(reading.losses.empty());
    std::vector<int> seen(frames_.size());
    for (const Frame& frame : reading.recording.frames()) {
      EXPECT_TRUE(frame == frames_.at(frame.number));
      ++seen.at(frame.number);
    }
    for (const Loss& loss : reading.losses) {
      const int64_t end = loss.frames ? loss.firstFrame + *loss.frames : std::ssize(seen);
      for (int64_t frame = loss.firstFrame; frame < end; ++frame) ++seen.at(frame);
    }
    EXPECT_EQ(seen, std::vector<int>(frames_.size(), 1));
    return reading.recording.frames().size();
  }

  [[nodiscard]] File withFlipIn(size_t chunk) const {
    std::vector<File> pieces = chunks_;
    pieces[chunk].back() ^= 1;
    return join(pieces);
  }

  const Recording recording_ = richRecording();
  const std::vector<Frame> frames_ = recording_.frames();
  const File file_ = recording_.write();
  const std::vector<File> chunks_ = split(file_);
};

TEST_F(Damage, AnyChangedByteIsFoundAndCostsAtMostOneGroup) {
  for (size_t at = 0; at < file_.size(); ++at) {
    for (const int flip : {0x01, 0x06, 0x80, 0xff}) {
      SCOPED_TRACE(testing::Message() << "byte " << at << " xor " << flip);
      File damaged = file_;
      damaged[at] ^= static_cast<uint8_t>(flip);
      expectStrict(damaged, ErrorKind::kDamaged);
      EXPECT_GE(salvage(damaged), 12);
    }
  }
}

TEST_F(Damage, AnyLostByteIsFoundAndCostsAtMostOneGroup) {
  for (size_t at = 0; at < file_.size(); ++at) {
    SCOPED_TRACE(at);
    File damaged = file_;
    damaged.erase(damaged.begin() + static_cast<ptrdiff_t>(at));
    EXPECT_TRUE(readFile(damaged).error);
    EXPECT_GE(salvage(damaged), 12);
  }
}

TEST_F(Damage, AnyCutIsUnfinished) {
  for (File cut(file_.begin(), file_.end() - 1); !cut.empty(); cut.pop_back()) {
    SCOPED_TRACE(cut.size());
    expectStrict(cut, ErrorKind::kUnfinished);
    EXPECT_EQ(salvage(cut), readFile(cut).recording.frames().size());
  }
}

TEST_F(Damage, AnyDroppedRepeatedOrSwappedChunkIsFound) {
  for (int a = 1; a + 1 < std::ssize(chunks_); ++a) {
    SCOPED_TRACE(a);
    std::vector<File> pieces = chunks_;
    pieces.erase(pieces.begin() + a);
    expectStrict(join(pieces), ErrorKind::kDamaged);
    EXPECT_GE(salvage(join(pieces)), 12);
    pieces.insert(pieces.begin() + a, 2, chunks_[a]);
    expectStrict(join(pieces), ErrorKind::kDamaged);
    for (size_t b = a + 1; b < chunks_.size(); ++b) {
      pieces = chunks_;
      std::swap(pieces[a], pieces[b]);
      EXPECT_EQ(readFile(join(pieces)).kind(), ErrorKind::kDamaged) << b;
    }
  }
}

TEST_F(Damage, ADroppedGroupIsFoundAtOnce) {
  std::vector<File> pieces = chunks_;
  const auto second = pieces.begin() + kFirstSync + kGroupChunks;
  pieces.erase(second, second + kGroupChunks);
  expectStrict(join(pieces), ErrorKind::kDamaged);
  EXPECT_EQ(readFile(join(pieces)).error->frame(), 6);
  EXPECT_EQ(salvage(join(pieces)), 12);
}

TEST_F(Damage, AZeroFilledTailFails) {
  for (size_t kept = 8; kept + 4 < file_.size(); ++kept) {
    File damaged = file_;
    std::fill(damaged.begin() + static_cast<ptrdiff_t>(kept), damaged.end(), 0);
    expectStrict(damaged, ErrorKind::kDamaged);
  }
}

TEST_F(Damage, ASecondFileAppendedIsNotIgnored) {
  const File both = join({file_, file_});
  expectStrict(both, ErrorKind::kDamaged);
  EXPECT_EQ(salvage(both), 18);
  EXPECT_EQ(summariseFile(both).damage->kind(), ErrorKind::kDamaged);
}

TEST_F(Damage, DamagedSoundCostsNoFrame) {
  const Reading reading = readFile(withFlipIn(kFirstSync + 2), Tolerance::kSalvage);
  EXPECT_EQ(reading.recording.items.size(), recording_.items.size() - 1);
  ASSERT_EQ(reading.losses.size(), 1);
  EXPECT_EQ(reading.losses[0].frames, 0);
}

TEST_F(Damage, ADamagedKeyFrameCostsNoSound) {
  const Reading reading = readFile(withFlipIn(kFirstSync + 1), Tolerance::kSalvage);
  EXPECT_EQ(reading.recording.items.size(), recording_.items.size() - 6);
  ASSERT_EQ(reading.losses.size(), 1);
  EXPECT_EQ(reading.losses[0].frames, 6);
}

TEST_F(Damage, ALostStartLeavesTheTracks) {
  const Reading reading = readFile(File(file_.begin() + 30, file_.end()), Tolerance::kSalvage);
  EXPECT_TRUE(reading.recording.items == recording_.items);
  EXPECT_EQ(reading.recording.metadata.tracks.at(0).setup, recording_.metadata.tracks[0].setup);
}

TEST(Salvage, DoesNotAttachDeltasToAnIdenticalKeyFrameOfAnotherGroup) {
  Recording recording;
  for (const int64_t start : {0, 9000}) {
    Frame& key = recording.add(FrameKind::kKey, {start, 40}, 0);
    key.digest = 1;
    recording.add(FrameKind::kDelta, {start + 40, 40});
  }
  std::vector<File> pieces = split(recording.write());
  for (int chunk = 4; chunk < 7; ++chunk) std::ranges::fill(pieces[chunk], 0);
  EXPECT_EQ(readFile(join(pieces), Tolerance::kSalvage).recording.items.size(), 1);
}

}  // namespace
}  // namespace rdv::test
