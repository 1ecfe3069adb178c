// SIMD helpers for code that gives each lane of a vector a stream of its own, such as a segment or a tile. This file is
// included once for each Highway target.
#if defined(RDV_SCREEN_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RDV_SCREEN_LANES_INL
#undef RDV_SCREEN_LANES_INL
#else
#define RDV_SCREEN_LANES_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>
#include <cstring>

// Lanes pay only with vectors of eight or more words, gathers and a shift count for each lane.
#undef RDV_HAVE_LANES
#define RDV_HAVE_LANES (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2)

#if RDV_HAVE_LANES
HWY_BEFORE_NAMESPACE();
namespace rdv::screen::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::ScalableTag<uint32_t>;
using Integers = hn::RebindToSigned<Words>;
using Vector = hn::Vec<Words>;
inline constexpr int kVectorLanes = static_cast<int>(hn::MaxLanes(Words()));

HWY_INLINE Vector splat(uint32_t value) { return hn::Set(Words(), value); }
template <class V>
HWY_INLINE auto asSigned(V vector) {
  return hn::BitCast(Integers(), vector);
}
template <class V>
HWY_INLINE Vector asWords(V vector) {
  return hn::BitCast(Words(), vector);
}
// Compares numbers below 2^31, which takes fewer instructions than for any unsigned ones.
HWY_INLINE auto isLess(Vector a, Vector b) { return hn::RebindMask(Words(), hn::Lt(asSigned(a), asSigned(b))); }

// Loads four bytes from each of these offsets, which must be below 2^31 and need no alignment.
HWY_INLINE Vector gatherBytes(const void* base, Vector offsets) {
  return hn::GatherOffset(Words(), static_cast<const uint32_t*>(base), asSigned(offsets));
}

// Holds one word of each stream.
template <int kStreams>
struct alignas(64) LaneWords : std::array<uint32_t, kStreams> {
  // Both take the first lane of a vector.
  [[nodiscard]] HWY_INLINE Vector load(int lane) const { return hn::Load(Words(), this->data() + lane); }
  HWY_INLINE void store(int lane, Vector vector) { hn::Store(vector, Words(), this->data() + lane); }
};

// Streams are moved into and out of lanes by quads, which are four consecutive words. This returns the place of a
// stream's quad among four LaneWords. After transposeQuads, element i of those holds word i of every stream's quad.
template <int kStreams>
HWY_INLINE uint32_t* quadOf(LaneWords<kStreams>* four, int lane) {
  return &four[lane & 3][lane & ~3];
}

// Transposes the quads of the first `lanes` streams. It is its own inverse.
template <int kStreams>
HWY_INLINE void transposeQuads(LaneWords<kStreams>* four, int lanes) {
  const Words d;
  const hn::Repartition<uint64_t, Words> pairs;
  for (int lane = 0; lane < lanes; lane += kVectorLanes) {
    const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(d, four[0].load(lane), four[1].load(lane)));
    const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(d, four[0].load(lane), four[1].load(lane)));
    const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(d, four[2].load(lane), four[3].load(lane)));
    const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(d, four[2].load(lane), four[3].load(lane)));
    four[0].store(lane, asWords(hn::InterleaveLower(pairs, low01, low23)));
    four[1].store(lane, asWords(hn::InterleaveUpper(pairs, low01, low23)));
    four[2].store(lane, asWords(hn::InterleaveLower(pairs, high01, high23)));
    four[3].store(lane, asWords(hn::InterleaveUpper(pairs, high01, high23)));
  }
}

HWY_INLINE void copyQuad(void* to, const void* from) { std::memcpy(to, from, 4 * sizeof(uint32_t)); }

}  // namespace rdv::screen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif
