#include "tests/codec/streams.h"

#include "codec/common/damage.h"
#include "tests/codec/reference_adapter.h"
#include "tests/reference/generate/generator.h"
#include "tests/reference/tiled/generator.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using reference::Extreme;
using reference::Rule;

// What a decoder makes of a stream: the pictures up to the first damaged packet, and the rule that this packet breaks.
struct Verdict {
  Clip clip;
  std::optional<std::string> broken;
};

std::string ruleText(Rule rule) { return reference::Damage(rule).what(); }

Verdict referenceVerdict(CodecId codec, const PictureFormat& format, const Packets& packets) {
  Verdict verdict{{format}};
  ReferenceDecoder reference(codec, format);
  for (const Packet& packet : viewsOf(packets)) {
    verdict.broken = reference.decode(packet);
    if (!verdict.broken && reference.digest != packet.digest) verdict.broken = ruleText(Rule::kDigest);
    if (verdict.broken) break;
    appendPicture(verdict.clip, reference.picture);
  }
  return verdict;
}

void expectReferenceDecodes(CodecId codec, const Packets& packets, const Clip& clip) {
  const Verdict verdict = referenceVerdict(codec, clip.format, packets);
  ASSERT_EQ(verdict.broken, std::nullopt) << "frame " << verdict.clip.frames.size();
  ASSERT_EQ(verdict.clip.frames.size(), clip.frames.size());
  for (size_t i = 0; i < clip.frames.size(); ++i) {
    ASSERT_TRUE(samePixels(clip.format, verdict.clip.frames[i].view(), clip.frames[i].view())) << "frame " << i;
  }
}

std::string describe(const PictureFormat& format, uint32_t seed) {
  return (testing::Message() << format.layout.name << ' ' << format.width << 'x' << format.height << ", seed " << seed)
      .GetString();
}

struct Stream {
  Clip clip;  // lacks the picture of a packet that was made to break a rule
  Packets packets;
};

Stream generate(CodecId codec, const PictureFormat& format, reference::Recipe recipe) {
  recipe.shapes = referenceShapes(format);
  Stream stream{{format}};
  for (reference::GeneratedPacket& packet :
       codec == CodecId::kScreen
           ? reference::generate(recipe)
           : reference::tiled::generate(toTiledCodec(codec), recipe.shapes, recipe.seed, recipe.frames)) {
    stream.packets.push_back({toFrameKind(packet.kind), packet.digest, std::move(packet.data)});
    if (!packet.picture.empty()) appendPicture(stream.clip, packet.picture);
  }
  return stream;
}

void expectBothDecode(const Backend& backend, const PictureFormat& format, const reference::Recipe& recipe) {
  SCOPED_TRACE(describe(format, recipe.seed));
  const Stream stream = generate(backend.codec, format, recipe);
  expectReferenceDecodes(backend.codec, stream.packets, stream.clip);
  for (const size_t batch : {1, 3, 1000}) {
    EXPECT_TRUE(decodesTo(backend, stream.packets, stream.clip, batch)) << "in batches of " << batch;
  }
}

void expectVerdict(Decoder& decoder, const Packets& packets, const Verdict& verdict) {
  const Clip& clip = verdict.clip;
  size_t delivered = 0;
  try {
    decoder.decode(viewsOf(packets), [&](size_t index, const PictureView& picture) {
      EXPECT_TRUE(index < clip.frames.size() && samePixels(clip.format, picture, clip.frames[index].view()))
          << "frame " << index;
      ++delivered;
    });
    EXPECT_EQ(verdict.broken, std::nullopt);
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), ErrorKind::kDamaged) << error.what();
    // A decoder that overlooks a rule would still fail on the digest, so the cause must be checked too.
    EXPECT_EQ(error.cause() == damageError(Damage::kDigest).cause(), verdict.broken == ruleText(Rule::kDigest))
        << error.what();
  }
  EXPECT_EQ(delivered, clip.frames.size()) << testing::PrintToString(verdict.broken);
}

// The first packet stays a key frame, since a decoder that is used again would take a delta there.
void mutate(OwnedPacket& packet, bool first, std::mt19937& random) {
  if (packet.data.empty()) return;
  if (!first && random() % 32 == 0) {
    packet.kind = packet.kind == FrameKind::kKey ? FrameKind::kDelta : FrameKind::kKey;
    return;
  }
  // The first bytes of a packet affect the most, so a third of the mutations aim there.
  const size_t reach = random() % 3 == 0 ? std::min<size_t>(packet.data.size(), 12) : packet.data.size();
  uint8_t& byte = packet.data[random() % reach];
  byte ^= static_cast<uint8_t>(random() % 4 == 0 ? random() : 1U << random() % 8);
}

// Gives the packets the digests of whatever they now decode to, so that only the other rules can refuse them.
void restoreDigests(CodecId codec, const PictureFormat& format, Packets& packets) {
  ReferenceDecoder reference(codec, format);
  for (OwnedPacket& packet : packets) {
    if (reference.decode({packet.kind, 0, packet.data})) return;
    packet.digest = reference.digest;
  }
}

}  // namespace

void expectReferenceDecodesEveryLayout(const Backend& backend) {
  uint32_t seed = 1000 * static_cast<uint32_t>(backend.effort);
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {9, 70}, {261, 139}}) {
      const Clip clip = randomClip({width, height, layout}, 16, ++seed);
      SCOPED_TRACE(describe(clip.format, seed));
      expectReferenceDecodes(backend.codec, encodeAll(backend, clip), clip);
    }
  }
}

void expectGeneratedStreamsDecode(const Backend& backend) {
  uint32_t seed = 0;
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {2, 3}, {1, 131}, {259, 1}, {17, 66}, {64, 64}, {197, 131}}) {
      expectBothDecode(backend, {width, height, layout}, {.seed = ++seed, .frames = 20});
    }
  }
}

void expectLongChainsDecode(const Backend& backend) {
  uint32_t seed = 100;
  const auto check = [&](int width, int height, std::string_view layout, Extreme extreme) {
    expectBothDecode(backend, {width, height, layoutNamed(layout)}, {.seed = ++seed, .frames = 4, .extreme = extreme});
  };
  for (const Extreme extreme : {Extreme::kRowChains, Extreme::kColumnChains, Extreme::kOneChain}) {
    check(331, 203, "bgra", extreme);
    check(kMaxSide, 2, "gray", extreme);
    check(2, kMaxSide, "rgb565le", extreme);
  }
}

void expectStreamsAtTheLimitsDecode(const Backend& backend) {
  uint32_t seed = 200;
  for (const Extreme extreme :
       {Extreme::kMaxBlockCopies, Extreme::kMaxArea, Extreme::kFullPalette, Extreme::kFullSegment}) {
    for (const std::string_view layout : {"bgra", "yuv420p10le"}) {
      expectBothDecode(backend, {448, 64, layoutNamed(layout)}, {.seed = ++seed, .frames = 5, .extreme = extreme});
    }
  }
}

void expectEachBrokenRuleIsRefused(const Backend& backend) {
  constexpr uint32_t kStreamsPerRule = 16;
  // Every rule can be broken in each of these: they have fewer than four components, and some of fewer than 16 bits.
  const std::array<std::string_view, 4> layouts{"rgb565le", "yuv420p", "yuva420p", "yuv420p10le"};
  for (uint32_t seed = 0; seed < kStreamsPerRule * (static_cast<int>(Rule::kDigest) + 1); ++seed) {
    const auto rule = static_cast<Rule>(seed / kStreamsPerRule);
    const PixelLayout& layout = layoutNamed(layouts[seed % layouts.size()]);
    const PictureFormat format =
        rule == Rule::kTokens ? PictureFormat{448, 64, layout} : PictureFormat{130, 18, layout};
    SCOPED_TRACE(describe(format, seed) + ", " + ruleText(rule));
    Stream stream =
        generate(backend.codec, format, {.seed = seed, .frames = static_cast<int>(seed % 3), .damage = rule});
    const Verdict verdict = referenceVerdict(backend.codec, format, stream.packets);
    EXPECT_EQ(verdict.broken, ruleText(rule));
    EXPECT_EQ(verdict.clip.frames.size(), stream.packets.size() - 1);
    expectVerdict(*backend.decoder(format), stream.packets, {std::move(stream.clip), ruleText(rule)});
  }
}

void expectAgreementOnMutations(const Backend& backend) {
  std::mt19937 random(1);
  int refused = 0;
  int changed = 0;
  uint32_t seed = 300;
  for (const PixelLayout& layout : sampleLayouts()) {
    const PictureFormat format{70, 21, layout};
    const auto decoder = backend.decoder(format);
    for (int stream = 0; stream < 4; ++stream) {
      SCOPED_TRACE(describe(format, ++seed));
      const Packets original = stream == 0 ? encodeAll(backend, randomClip(format, 4, seed))
                                           : generate(backend.codec, format, {.seed = seed, .frames = 4}).packets;
      for (int round = 0; round < 30; ++round) {
        SCOPED_TRACE(round);
        Packets packets = original;
        const size_t victim = random() % packets.size();
        mutate(packets[victim], victim == 0, random);
        restoreDigests(backend.codec, format, packets);
        const Verdict verdict = referenceVerdict(backend.codec, format, packets);
        expectVerdict(*decoder, packets, verdict);
        refused += verdict.broken.has_value();
        changed += packets[victim].digest != original[victim].digest;
      }
    }
  }
  // Both outcomes must occur for the comparison to mean anything.
  EXPECT_GT(refused, 100);
  EXPECT_GT(changed, 20);
}

}  // namespace rdv::test
