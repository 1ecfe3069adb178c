#include "tests/codec/contract.h"

#include <cstring>
#include <random>

#include "core/error.h"
#include "platform/threads/worker_pool.h"
#include "tests/support/layouts.h"
#include "tests/support/picture_digest.h"

namespace rdv::test {
namespace {

// Returns the largest size of a packet of noise, in percent of the raw size. A raw unit of dpcm-gr also stores a
// length, which adds 7 bits to 16 samples of 5 bits or more.
size_t maxSizePercent(const Backend& backend) { return backend.codec == CodecId::kDpcmGr ? 109 : 102; }

Clip ordinaryClip(int frames = 24) { return randomClip({203, 139, layoutNamed("bgr0")}, frames, 5); }

// Returns the number of frames delivered before the decoder refuses one as damaged, or -1 if it takes all.
int framesBeforeDamage(Decoder& decoder, const Packets& packets, const Clip& clip) {
  int delivered = 0;
  try {
    decoder.decode(viewsOf(packets), [&](size_t index, const PictureView& picture) {
      EXPECT_TRUE(samePixels(clip.format, picture, clip.frames[index].view())) << "frame " << index;
      ++delivered;
    });
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::kDamaged) << error.what();
    return delivered;
  }
  return -1;
}

TEST_P(Contract, EveryLayoutAndSizeComesBackExactly) {
  uint32_t seed = 0;
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {2, 3}, {9, 70}, {64, 64}, {67, 5}, {197, 131}}) {
      const Clip clip = randomClip({width, height, layout}, 14, ++seed);
      EXPECT_TRUE(decodesTo(GetParam(), encodeAll(GetParam(), clip), clip))
          << layout.name << ' ' << width << 'x' << height;
    }
  }
}

TEST_P(Contract, NoiseComesBackAndGrowsLittle) {
  for (const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = noiseClip({256, 128, layout}, 2, 1);
    const Packets packets = encodeAll(GetParam(), clip);
    EXPECT_TRUE(decodesTo(GetParam(), packets, clip)) << layout.name;
    // A plane of one row is padded to whole blocks by some codecs.
    if (layout.name == "pal8") continue;
    EXPECT_LE(totalBytes(packets), 2 * (clip.format.bytes() * maxSizePercent(GetParam()) / 100 + 100)) << layout.name;
  }
}

TEST_P(Contract, TheLongestSidesWork) {
  for (const auto& [width, height] : {std::pair{kMaxSide, 1}, {1, kMaxSide}}) {
    const Clip clip = randomClip({width, height, layoutNamed("bgra")}, 5, 3);
    const Packets packets = encodeAll(GetParam(), clip);
    EXPECT_TRUE(decodesTo(GetParam(), packets, clip));
    for (const OwnedPacket& packet : packets) EXPECT_LE(packet.data.size(), maxPacketBytes(clip.format.bytes()));
  }
}

TEST_P(Contract, PacketsCarryTheDigestOfTheSource) {
  for (const PixelLayout& layout : sampleLayouts()) {
    const Clip clip = randomClip({150, 77, layout}, 8, 2);
    const Packets packets = encodeAll(GetParam(), clip);
    for (size_t i = 0; i < packets.size(); ++i) {
      EXPECT_EQ(packets[i].digest, pictureDigest(Geometry::of(clip.format), clip.frames[i].view())) << layout.name;
    }
  }
}

TEST_P(Contract, BatchesAndThreadsDoNotChangeTheBytes) {
  const Clip clip = ordinaryClip(40);
  const Packets whole = encodeAll(GetParam(), clip);
  for (const size_t batch : {1, 3, 7}) {
    EXPECT_EQ(encodeAll(*GetParam().encoder(clip.format), inputsOf(clip), batch), whole) << batch;
    EXPECT_TRUE(decodesTo(GetParam(), whole, clip, batch)) << batch;
  }
  for (const int threads : {1, 5}) {
    const PoolScope pool(threads);
    EXPECT_EQ(encodeAll(GetParam(), clip), whole) << threads;
  }
}

TEST_P(Contract, ALongCallSpansManySteps) {
  const Clip clip = randomClip({40, 24, layoutNamed("yuv420p")}, 900, 8);
  EXPECT_TRUE(decodesTo(GetParam(), encodeAll(GetParam(), clip), clip));
}

TEST_P(Contract, AnUnchangedFrameIsARepeatUnlessItMustBeAKey) {
  const Clip clip = makeClip({100, 70, layoutNamed("bgr0")}, {Action::kNothing, Action::kNothing, Action::kOneBit}, 1);
  std::vector<InputFrame> inputs = inputsOf(clip);
  inputs[2].key = true;
  const Packets packets = encodeAll(*GetParam().encoder(clip.format), inputs);
  ASSERT_EQ(packets.size(), 4U);
  EXPECT_EQ(packets[0].kind, FrameKind::kKey);
  EXPECT_EQ(packets[1], (OwnedPacket{FrameKind::kRepeat, packets[0].digest, {}}));
  EXPECT_EQ(packets[2], packets[0]);
  EXPECT_EQ(packets[3].kind, GetParam().hasDeltas() ? FrameKind::kDelta : FrameKind::kKey);
  EXPECT_TRUE(decodesTo(GetParam(), packets, clip));
}

TEST_P(Contract, DecodingStartsAtAnyKeyFrame) {
  Clip clip = ordinaryClip();
  std::vector<InputFrame> inputs = inputsOf(clip);
  inputs[11].key = true;
  Packets packets = encodeAll(*GetParam().encoder(clip.format), inputs);
  const auto used = GetParam().decoder(clip.format);
  EXPECT_EQ(framesBeforeDamage(*used, packets, clip), -1);
  packets.erase(packets.begin(), packets.begin() + 11);
  clip.frames.erase(clip.frames.begin(), clip.frames.begin() + 11);
  EXPECT_EQ(framesBeforeDamage(*used, packets, clip), -1);
  EXPECT_TRUE(decodesTo(GetParam(), packets, clip));
}

TEST_P(Contract, StridesAndTheirPaddingDoNotChangeTheBytes) {
  const Clip clip = ordinaryClip(6);
  const auto stride = static_cast<ptrdiff_t>(clip.format.rowBytes(0) + 12);
  std::mt19937 random(1);
  for (const bool upsideDown : {false, true}) {
    std::vector<std::vector<uint8_t>> blocks;
    std::vector<InputFrame> inputs;
    for (const Picture& picture : clip.frames) {
      std::vector<uint8_t>& block = blocks.emplace_back(stride * clip.format.height - 12);
      for (uint8_t& byte : block) byte = static_cast<uint8_t>(random());
      const MutablePictureView view{{block.data() + (upsideDown ? stride * (clip.format.height - 1) : 0)},
                                    {upsideDown ? -stride : stride}};
      copyPixels(clip.format, picture.view(), view);
      inputs.push_back({view});
    }
    EXPECT_EQ(encodeAll(*GetParam().encoder(clip.format), inputs), encodeAll(GetParam(), clip));
  }
}

TEST_P(Contract, ChangedRegionsDoNotChangeTheBytes) {
  Clip clip = makeClip({300, 200, layoutNamed("yuv420p")}, {}, 1);
  const MutablePictureView second = clip.addFrame();
  setWord(clip.format, second, 0, 128, 127, wordAt(clip.format, second, 0, 128, 127) ^ 5);
  setWord(clip.format, second, 1, 64, 63, wordAt(clip.format, second, 1, 64, 63) ^ 9);
  clip.addFrame();
  const std::array regions{Region{128, 127, 1, 1}};
  std::vector<InputFrame> inputs = inputsOf(clip);
  inputs[0].changed = inputs[1].changed = regions;
  inputs[2].changed = std::span<const Region>();
  EXPECT_EQ(encodeAll(*GetParam().encoder(clip.format), inputs), encodeAll(GetParam(), clip));
}

TEST_P(Contract, AConstantComponentIsStoredOnce) {
  Clip clip = noiseClip({128, 128, layoutNamed("bgra")}, 3, 1);
  for (uint32_t frame = 0; frame < 3; ++frame) {
    const MutablePictureView picture = clip.frames[frame].mutableView();
    for (int i = 0; i < 128 * 128; ++i) {
      const uint32_t colour = wordAt(clip.format, clip.frames[0].view(), 0, i % 128, i / 128) & 0xFFFFFF;
      setWord(clip.format, picture, 0, i % 128, i / 128, colour | (200 + frame) << 24);
    }
  }
  const Packets packets = encodeAll(GetParam(), clip);
  EXPECT_LT(packets[0].data.size(), 128 * 128 * 3 * maxSizePercent(GetParam()) / 100);
  EXPECT_TRUE(decodesTo(GetParam(), packets, clip));
}

TEST_P(Contract, AStreamMustStartWithAKeyFrameAlsoAfterDamage) {
  const Clip clip = makeClip({100, 70, layoutNamed("bgr0")}, {Action::kOneBit, Action::kNothing}, 1);
  const Packets packets = encodeAll(GetParam(), clip);
  const auto decoder = GetParam().decoder(clip.format);
  EXPECT_EQ(framesBeforeDamage(*decoder, {{FrameKind::kDelta, packets[1].digest, packets[1].data}}, clip), 0);
  for (int wrong = 0; wrong < 3; ++wrong) {
    Packets forged = packets;
    forged[wrong].digest ^= 1;
    EXPECT_EQ(framesBeforeDamage(*decoder, forged, clip), wrong);
    EXPECT_EQ(framesBeforeDamage(*decoder, {packets[2]}, clip), 0);
  }
  EXPECT_EQ(framesBeforeDamage(*decoder, packets, clip), -1);
}

TEST_P(Contract, WithoutDeliveryDigestsAreStillChecked) {
  const Clip clip = ordinaryClip(40);
  Packets packets = encodeAll(GetParam(), clip);
  packets[37].digest += 1;
  size_t delivered = 0;
  const auto count = [&](size_t index, const PictureView&) { EXPECT_EQ(index, delivered++); };
  EXPECT_THROW(GetParam().decoder(clip.format, Delivery::kNowhere)->decode(viewsOf(packets), count), Error);
  EXPECT_EQ(delivered, 37U);
}

TEST_P(Contract, WantedFramesAreRightAndCheckedWhateverWasSkipped) {
  const Clip clip = ordinaryClip(60);
  const Packets packets = encodeAll(GetParam(), clip);
  const std::array decoders{
      GetParam().decoder(clip.format),
      makeDecoder(GetParam().codec, GetParam().device,
                  {.format = clip.format, .scalar = GetParam().scalar, .maxFrames = 32, .sharesGpu = true})};
  std::mt19937 random(3);
  for (size_t turn = 0; const unsigned oneIn : {2, 2, 7, 7, 30, 30}) {
    const auto& decoder = decoders[turn++ % decoders.size()];
    std::vector<Packet> views = viewsOf(packets);
    for (Packet& packet : views) packet.wanted = random() % oneIn == 0;
    views.push_back({FrameKind::kRepeat, views.back().digest});
    size_t calls = 0;
    const auto check = [&](size_t index, const PictureView& picture) {
      EXPECT_EQ(index, calls++);
      const Picture& source = clip.frames[std::min(index, packets.size() - 1)];
      EXPECT_TRUE(!views[index].wanted || samePixels(clip.format, picture, source.view())) << "frame " << index;
    };
    decoder->decode(views, check);
    EXPECT_EQ(std::exchange(calls, 0), views.size());
    views.back().digest ^= 1;
    EXPECT_THROW(decoder->decode(views, check), Error);
    EXPECT_EQ(calls, packets.size());
  }
}

// Damages the data in one of five ways. Half the time it aims at the first bytes, where the headers are.
void corrupt(std::vector<uint8_t>& data, std::mt19937& random) {
  const size_t at = random() % (random() % 2 == 0 ? std::min<size_t>(data.size(), 48) : data.size());
  switch (random() % 5) {
    case 0:
      data.resize(at);
      break;
    case 1:
      data.resize(data.size() + 1 + random() % 40, static_cast<uint8_t>(random()));
      break;
    case 2:
      std::fill(data.begin() + static_cast<ptrdiff_t>(at), data.end(), random() % 2 == 0 ? 0 : 0xFF);
      break;
    case 3:
      for (size_t i = at; i < std::min(data.size(), at + 12); ++i) data[i] = static_cast<uint8_t>(random());
      break;
    default:
      data[at] ^= static_cast<uint8_t>(1 << random() % 8);
  }
  data.shrink_to_fit();  // so that a sanitizer sees any reading past the end
}

TEST_P(Contract, ForgedPacketsNeverYieldWrongPixels) {
  std::mt19937 random(7);
  int refused = 0;
  int tried = 0;
  for (const PixelLayout& layout : sampleLayouts()) {
    using enum Action;
    const Clip clip = makeClip({131, 70, layout}, {kScrollDown, kGradient, kType, kGoBack, kNoise}, 4);
    const Packets packets = encodeAll(GetParam(), clip);
    const auto decoder = GetParam().decoder(clip.format);
    for (int round = 0; round < (isSerial(GetParam().codec) ? 12 : 60); ++round) {
      Packets forged = packets;
      const size_t victim = random() % forged.size();
      if (forged[victim].data.empty()) continue;
      corrupt(forged[victim].data, random);
      const int delivered = framesBeforeDamage(*decoder, forged, clip);
      EXPECT_TRUE(delivered == -1 || delivered >= static_cast<int>(victim)) << layout.name << ' ' << round;
      ++tried;
      refused += delivered >= 0 ? 1 : 0;
    }
  }
  EXPECT_GT(refused, tried * 3 / 4);
}

TEST_P(Contract, TheMemoryLimitIsCheckedBeforeAllocation) {
  const PictureFormat huge{kMaxSide, kMaxSide, layoutNamed("bgra")};
  try {
    makeDecoder(GetParam().codec, GetParam().device, {.format = huge, .maxMemory = 100 << 20});
    FAIL() << "the decoder was made";
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::kFailed);
    EXPECT_NE(error.cause().find("the memory limit"), std::string::npos);
  }
}

}  // namespace
}  // namespace rdv::test
