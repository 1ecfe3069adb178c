#include "tests/codec/streams.h"

#include "tests/codec/reference_adapter.h"
#include "tests/support/layouts.h"

namespace rdv::test {
namespace {

using reference::Rule;

// The pictures up to the first damaged packet, and the rule that it breaks.
struct Verdict {
  Clip clip;
  std::optional<Rule> broken;
};

Verdict askReference(const PictureFormat& format, const Packets& packets) {
  Verdict verdict{{format}};
  reference::Decoder decoder(shapesOf(format));
  try {
    for (const OwnedPacket& packet : packets) {
      appendPicture(verdict.clip, decoder.decode(packetKindOf(packet.kind), packet.data, packet.digest).picture());
    }
  } catch (const reference::Damage& damage) {
    verdict.broken = damage.rule;
  }
  return verdict;
}

void expectReferenceDecodes(const Packets& packets, const Clip& clip) {
  const Verdict verdict = askReference(clip.format, packets);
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

}  // namespace

void expectReferenceDecodesEveryLayout(const Backend& backend) {
  uint32_t seed = 1000 * static_cast<uint32_t>(backend.effort);
  for (const PixelLayout& layout : sampleLayouts()) {
    for (const auto& [width, height] : {std::pair{1, 1}, {9, 70}, {261, 139}}) {
      const Clip clip = randomClip({width, height, layout}, 16, ++seed);
      SCOPED_TRACE(describe(clip.format, seed));
      expectReferenceDecodes(encodeAll(backend, clip), clip);
    }
  }
}

}  // namespace rdv::test
