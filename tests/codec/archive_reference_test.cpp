// Checks the `archive` codec against its reference decoder, which follows docs/format/archive*.md alone.

#include <map>

#include "codec/common/damage.h"
#include "tests/codec/backends.h"
#include "tests/codec/reference_adapter.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using reference::Rule;
using reference::archive::Tally;

constexpr std::array kEfforts{Effort::kFast, Effort::kDefault, Effort::kMax};

// Checks that the reference decoder reads what the encoder makes of the clip, and returns the features that it met.
Tally expectReferenceDecodes(Effort effort, const Clip& clip) {
  const Backend backend = archiveOnCpu(effort);
  const PictureFormat& format = clip.format;
  SCOPED_TRACE(testing::Message() << backend << ' ' << format.layout.name << ' ' << format.width << 'x'
                                  << format.height);
  reference::archive::Decoder decoder(referenceShapes(format));
  Clip decoded{format};
  for (const OwnedPacket& packet : encodeAll(backend, clip)) {
    const size_t frame = decoded.frames.size();
    decoder.decode(toPacketKind(packet.kind), packet.data);
    appendPicture(decoded, decoder.picture());
    EXPECT_TRUE(samePixels(format, decoded.frames[frame].view(), clip.frames[frame].view())) << "frame " << frame;
    EXPECT_EQ(decoder.digest(), packet.digest) << "frame " << frame;
  }
  EXPECT_EQ(decoded.frames.size(), clip.frames.size());
  return decoder.tally();
}

void expectEveryLayoutDecodes(Effort effort) {
  uint32_t seed = 1000 * static_cast<uint32_t>(effort);
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {9, 70}, {133, 67}}) {
      expectReferenceDecodes(effort, randomClip({width, height, layout}, 8, ++seed));
    }
  }
}

TEST(ArchiveReference, DecodesFastStreams) { expectEveryLayoutDecodes(Effort::kFast); }
TEST(ArchiveReference, DecodesDefaultStreams) { expectEveryLayoutDecodes(Effort::kDefault); }
TEST(ArchiveReference, DecodesMaxStreams) { expectEveryLayoutDecodes(Effort::kMax); }

TEST(ArchiveReference, DecodesPhotosInBands) {
  for (const char* layout : {"bgra", "yuv420p"}) {
    const Tally tally = expectReferenceDecodes(Effort::kFast, filmClip({321, 300, layoutNamed(layout)}, 2, 1));
    EXPECT_GT(tally.laterBandSamples, 0) << layout;
    EXPECT_GT(tally.bandSamples, tally.laterBandSamples) << layout;
  }
}

TEST(ArchiveReference, DecodesTheHigherBandsOfATallPlane) {
  const Tally tally = expectReferenceDecodes(Effort::kFast, filmClip({64, 2100, layoutNamed("gray")}, 1, 2));
  EXPECT_GT(tally.laterBandSamples, 0);
}

TEST(ArchiveReference, DecodesMixedPhotos) {
  for (const char* layout : {"bgra", "yuv420p10le", "rgb565le"}) {
    EXPECT_GT(expectReferenceDecodes(Effort::kMax, filmClip({150, 70, layoutNamed(layout)}, 3, 3)).mixedSamples, 0)
        << layout;
  }
}

// Returns two pages of antialiased glyphs. Each line of text has its own ink and paper.
Clip textClip(const PictureFormat& format) {
  constexpr int kGlyphSide = 12;
  std::mt19937 random(4);
  std::array<std::array<uint32_t, kGlyphSide * kGlyphSide>, 8> font{};  // how much ink covers a word, from 0 to 16
  for (auto& glyph : font) {
    for (int y = 3; y < 10; ++y) {
      const int x = y * kGlyphSide + 3 + static_cast<int>(random() % 3);
      glyph[x] = 1 + static_cast<uint32_t>(random() % 15);
      glyph[x + 1] = 16;
      glyph[x + 2] = 16 - glyph[x];
    }
  }
  Clip clip{format};
  for (int page = 0; page < 2; ++page) {
    std::vector<std::pair<uint32_t, uint32_t>> colours(format.height / kGlyphSide + 1);
    for (auto& [ink, paper] : colours) {
      ink = static_cast<uint32_t>(random());
      paper = static_cast<uint32_t>(random());
    }
    draw(clip, [&](int x, int y) {
      const auto [ink, paper] = colours[y / kGlyphSide];
      const auto& glyph = font[(x / kGlyphSide * (y / kGlyphSide + 3) + page) % font.size()];
      const uint32_t cover = glyph[y % kGlyphSide * kGlyphSide + x % kGlyphSide];
      uint32_t word = 0;
      for (const Component& part : format.layout.planes[0].used()) {
        const auto of = [&](uint32_t colour) { return colour >> part.shift & part.maxValue(); };
        if (part.role != Role::kPadding) word |= (of(ink) * cover + of(paper) * (16 - cover)) / 16 << part.shift;
      }
      return word;
    });
  }
  return clip;
}

TEST(ArchiveReference, DecodesAntialiasedText) {
  for (const Effort effort : kEfforts) {
    const Tally tally = expectReferenceDecodes(effort, textClip({300, 100, layoutNamed("bgra")}));
    EXPECT_GT(tally.sureWords, 0);
    EXPECT_GT(tally.candidateWords, 0);
    EXPECT_GT(tally.sampledLiterals, 0);
    EXPECT_GT(tally.literals, tally.sampledLiterals);
  }
}

TEST(ArchiveReference, DecodesMotionVectorsAndSlots) {
  Clip clip = makeClip({200, 140, layoutNamed("bgra")}, {Action::kScrollDown, Action::kMoveWindow}, 5);
  const auto repeatFrame = [&](const Clip& source, size_t frame) {
    const PictureView view = source.frames[frame].view();
    draw(clip, [&](int x, int y) { return wordAt(clip.format, view, 0, x, y); });
  };
  const Clip other = textClip(clip.format);
  repeatFrame(other, 0);
  repeatFrame(clip, 2);
  repeatFrame(other, 0);
  const Tally tally = expectReferenceDecodes(Effort::kDefault, clip);
  EXPECT_GT(tally.movedBlocks, 0);
  EXPECT_GT(tally.slotBlocks, 0);
}

TEST(ArchiveReference, DecodesMoreBasesThanTheRecentOnesHold) {
  std::mt19937 random(13);
  std::array<uint32_t, 256> colours{};
  for (uint32_t& colour : colours) colour = 0x050301 * static_cast<uint32_t>(random() % 30);
  Clip clip{{256, 256, layoutNamed("bgr0")}};
  draw(clip, [&](int x, int y) { return colours[y / 16 * 16 + x / 16]; });
  EXPECT_GT(expectReferenceDecodes(Effort::kDefault, clip).droppedBases, 0);
}

TEST(ArchiveReference, DecodesPhotosWhosePartsMoveDifferently) {
  std::mt19937 random(14);
  Clip clip{{256, 96, layoutNamed("bgr0")}};
  for (int frame = 0; frame < 2; ++frame) {
    draw(clip, [&](int x, int y) {
      const int column = x + frame * (1 + x / 64);
      const int waves = std::abs(column * 5 % 120 - 60) + std::abs((column * 3 + y * 5) % 140 - 70);
      const uint32_t texture = reference::archive::h(column / 2, y / 2) % 12;
      const uint32_t grain = static_cast<uint32_t>(random()) & 0x030303;
      return 0x010101 * (waves + texture) + grain;
    });
  }
  EXPECT_GT(expectReferenceDecodes(Effort::kMax, clip).relativeVectors, 0);
}

TEST(ArchiveReference, DecodesChannelsOf16Bits) {
  const PictureFormat format{130, 70, layoutNamed("rgb48le")};
  EXPECT_GT(expectReferenceDecodes(Effort::kDefault, textClip(format)).deepLiterals, 0);
  EXPECT_GT(expectReferenceDecodes(Effort::kDefault, filmClip(format, 2, 6)).deepSamples, 0);
}

TEST(ArchiveReference, DecodesStoredFrames) {
  for (const char* layout : {"bgra", "yuv420p"}) {
    EXPECT_GT(expectReferenceDecodes(Effort::kDefault, noiseClip({96, 80, layoutNamed(layout)}, 2, 7)).storedFrames, 0);
  }
}

std::string ruleText(Rule rule) { return reference::Damage(rule).what(); }

// What the reference decoder makes of a stream.
struct Verdict {
  size_t frames = 0;                  // before the first damaged packet
  std::optional<std::string> broken;  // the rule that this packet breaks
};

// Returns how many frames the decoder delivers, and the cause of the error that stops it.
std::pair<size_t, std::optional<std::string>> decodeAll(Decoder& decoder, const Packets& packets) {
  size_t delivered = 0;
  try {
    decoder.decode(viewsOf(packets), [&](size_t, const PictureView&) { ++delivered; });
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::kDamaged) << error.what();
    return {delivered, std::string(error.cause())};
  }
  return {delivered, std::nullopt};
}

// Gives the packets the reference decoder's digests, and checks that the SIMD and the scalar decoder accept the same
// packets as it does. They verify the digests, so they must also arrive at the same pictures.
Verdict expectAgreement(const PictureFormat& format, Packets& packets) {
  Verdict verdict;
  ReferenceDecoder reference(CodecId::kArchive, format);
  for (OwnedPacket& packet : packets) {
    verdict.broken = reference.decode({packet.kind, 0, packet.data});
    if (verdict.broken) break;
    packet.digest = reference.digest;
    ++verdict.frames;
  }
  for (const Backend& backend : cpuDecoders(CodecId::kArchive)) {
    const auto [delivered, cause] = decodeAll(*backend.decoder(format), packets);
    EXPECT_EQ(delivered, verdict.frames) << backend << ", " << testing::PrintToString(verdict.broken);
    EXPECT_EQ(cause.has_value(), verdict.broken.has_value()) << backend;
    // A decoder that overlooks a rule would still fail on the digest, so the cause must be checked too.
    EXPECT_NE(cause, std::string(damageError(Damage::kDigest).cause())) << backend;
  }
  return verdict;
}

OwnedPacket randomPacket(FrameKind kind, size_t bytes, std::mt19937& random) {
  OwnedPacket packet{kind, 0, std::vector<uint8_t>(bytes)};
  for (uint8_t& byte : packet.data) byte = static_cast<uint8_t>(random());
  return packet;
}

struct KeyFields {
  uint32_t tableBits = 10;
  uint32_t slots = 0;
  uint32_t sure = 1;
  uint32_t lesson = 0;
  bool stored = false;
  bool inBands = false;  // for the first plane
};

// Returns a key frame that has these fields, in whose first plane all components are live, and which goes on at random.
// Until it has read anything but raw fields, the arithmetic decoder reads them as plain bits, the highest first.
OwnedPacket keyFrame(const PictureFormat& format, const KeyFields& fields, std::mt19937& random) {
  OwnedPacket packet = randomPacket(FrameKind::kKey, 8 + random() % 3000, random);
  size_t position = 0;
  const auto put = [&](uint32_t value, int width) {
    for (int bit = width - 1; bit >= 0; --bit, ++position) {
      uint8_t& byte = packet.data[position / 8];
      const uint32_t mask = 0x80U >> position % 8;
      byte = static_cast<uint8_t>((value >> bit & 1) != 0 ? byte | mask : byte & ~mask);
    }
  };
  put(fields.tableBits, 5);
  put(fields.slots, 4);
  put(fields.sure, 4);
  put(fields.lesson, 2);
  put(fields.stored, 1);
  put(~0U, format.layout.planes[0].count);
  if (fields.inBands) put(0, 16);  // The lowest offsets give a 1, however unlikely it is.
  return packet;
}

TEST(ArchiveStreams, KeyFieldsAreAcceptedUpToTheirLimitsAndNoFurther) {
  std::mt19937 random(8);
  const auto broken = [&](int width, int height, KeyFields fields) {
    const PictureFormat format{width, height, layoutNamed("gray")};
    fields.stored = true;
    Packets packets{keyFrame(format, fields, random)};
    return expectAgreement(format, packets).broken;
  };
  const std::string refused = ruleText(Rule::kCount);
  EXPECT_EQ(broken(64, 64, {.tableBits = 9}), refused);
  EXPECT_EQ(broken(64, 64, {.tableBits = 10}), std::nullopt);
  EXPECT_EQ(broken(64, 64, {.tableBits = 14}), std::nullopt);
  EXPECT_EQ(broken(64, 64, {.tableBits = 15}), refused);
  EXPECT_EQ(broken(65, 64, {.tableBits = 15}), std::nullopt);
  EXPECT_EQ(broken(2048, 1024, {.tableBits = 23}), refused);
  EXPECT_EQ(broken(64, 64, {.slots = 8}), std::nullopt);
  EXPECT_EQ(broken(64, 64, {.slots = 9}), refused);
  EXPECT_EQ(broken(64, 64, {.sure = 0}), refused);
  EXPECT_EQ(broken(64, 64, {.sure = 15}), std::nullopt);
}

TEST(ArchiveStreams, OnesThatStartWithoutAKeyFrameAreRefused) {
  for (const FrameKind kind : {FrameKind::kDelta, FrameKind::kRepeat}) {
    Packets packets{{kind, 0, {}}};
    EXPECT_EQ(expectAgreement({20, 20, layoutNamed("gray")}, packets).broken, ruleText(Rule::kNoKeyFrame));
  }
}

// Random bytes decode to whatever the models find likely. This rewrites the packet while the reference decoder reads
// it, so that about one bit in `odds` starts a run of ones or of zeros, however unlikely those are. Any offset below
// the range agrees with all that has been read, and adding to the bytes so far adds as much to the offset. Returns
// false if the packet then breaks a rule.
bool steer(reference::archive::Decoder& decoder, OwnedPacket& packet, uint32_t odds, std::mt19937& random) {
  const auto steering = [&](uint64_t range, uint64_t offset, size_t bytesRead) {
    if (bytesRead > packet.data.size() || random() % odds != 0) return offset;
    const uint64_t distance = (range - 1) >> (1 + random() % 20);
    const uint64_t wanted = random() % 2 == 0 ? distance : range - 1 - distance;
    auto carry = static_cast<int64_t>(wanted - offset);
    for (size_t i = bytesRead; carry != 0; carry >>= 8) {
      uint8_t& byte = packet.data.at(--i);
      carry += byte;
      byte = static_cast<uint8_t>(carry);
    }
    return wanted;
  };
  try {
    decoder.decode(toPacketKind(packet.kind), packet.data, steering);
  } catch (const reference::Damage&) {
    return false;
  }
  return true;
}

// Returns a key frame and some deltas, which are random and steered. Only the last of them may break a rule.
Packets steeredStream(const PictureFormat& format, std::mt19937& random) {
  const auto between = [&](uint32_t min, uint32_t max) {
    return min + static_cast<uint32_t>(random() % (max - min + 1));
  };
  const KeyFields fields{between(10, 14), between(0, 3),      between(1, 15),
                         between(0, 3),   between(0, 7) == 0, between(0, 5) == 0};
  Packets packets{keyFrame(format, fields, random)};
  reference::archive::Decoder decoder(referenceShapes(format));
  if (!steer(decoder, packets[0], 1U << between(3, 9), random)) return packets;
  for (int tries = 0; tries < 24; ++tries) {
    OwnedPacket packet = randomPacket(FrameKind::kDelta, between(1, 2000), random);
    reference::archive::Decoder next = decoder;
    const bool valid = steer(next, packet, 1U << between(2, 6), random);
    if (!valid && tries < 20) continue;
    packets.push_back(std::move(packet));
    if (!valid) break;
    decoder = std::move(next);
  }
  return packets;
}

// These streams make choices that our encoder never makes, and break each rule that comes after a key frame's fields.
TEST(ArchiveStreams, RandomOnesGetTheReferencesVerdict) {
  std::mt19937 random(9);
  std::map<std::string, int> verdicts;
  for (size_t round = 0; round < 330; ++round) {
    SCOPED_TRACE(round);
    PictureFormat format{1, 1, sampleLayouts()[round % sampleLayouts().size()]};
    format.width += static_cast<int>(random() % 140);
    format.height += static_cast<int>(random() % 24);
    if (random() % 2 == 0) std::swap(format.width, format.height);
    Packets packets = steeredStream(format, random);
    ++verdicts[expectAgreement(format, packets).broken.value_or("accepted")];
  }
  EXPECT_GT(verdicts["accepted"], 100);
  for (const Rule rule : {Rule::kKeptSlot, Rule::kBaseReference, Rule::kPacketSize}) {
    EXPECT_GT(verdicts[ruleText(rule)], 0) << ruleText(rule);
  }
}

TEST(ArchiveStreams, MutatedOnesGetTheReferencesVerdict) {
  std::mt19937 random(10);
  int refused = 0;
  int changed = 0;
  const auto check = [&](Effort effort, const Clip& clip, int rounds) {
    SCOPED_TRACE(clip.format.layout.name);
    const Packets original = encodeAll(archiveOnCpu(effort), clip);
    for (int round = 0; round < rounds; ++round) {
      SCOPED_TRACE(round);
      Packets packets = original;
      const size_t victim = random() % packets.size();
      std::vector<uint8_t>& data = packets[victim].data;
      if (data.empty()) continue;
      const size_t place = random() % data.size();
      if (round % 4 == 3) {
        data.resize(place + 1);
      } else {
        data[place] ^= static_cast<uint8_t>(1U << random() % 8);
      }
      refused += expectAgreement(clip.format, packets).broken.has_value();
      changed += packets[victim].digest != original[victim].digest;
    }
  };
  uint32_t seed = 300;
  for (const PixelLayout& layout : sampleLayouts()) {
    const Effort effort = kEfforts[++seed % kEfforts.size()];
    check(effort, randomClip({70, 21, layout}, 4, seed), 8);
  }
  check(Effort::kFast, filmClip({321, 300, layoutNamed("gray")}, 1, 11), 8);
  // Both outcomes must occur for the comparison to mean anything.
  EXPECT_GT(refused, 2);
  EXPECT_GT(changed, 25);
}

}  // namespace
}  // namespace rdv::test
